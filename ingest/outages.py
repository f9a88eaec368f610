"""Tells a fault of the things around us, which will pass, from a fault of the work itself."""

import errno
import os

from django.db import InterfaceError, OperationalError

# PostgreSQL reports a row that is too large for it as an operational error too.
_PROGRAM_LIMIT = "54"


class StorageUnavailableError(OSError):
    """The object store did not answer, or refused."""


def is_out_of_space(error: BaseException) -> bool:
    # DuckDB and SQLite give no errno.
    wordings = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "database or disk is full")
    return getattr(error, "errno", None) == errno.ENOSPC or any(wording in str(error) for wording in wordings)


def describe_outage(error: BaseException) -> str:
    """Return "" for an error that waiting will not cure."""
    if is_out_of_space(error):
        return "the disk is full"
    if isinstance(error, StorageUnavailableError):
        return f"the object store is not available ({error.strerror})"
    state = getattr(error.__cause__, "sqlstate", None) or ""
    if isinstance(error, OperationalError | InterfaceError) and not state.startswith(_PROGRAM_LIMIT):
        return "the database is not available"
    return ""
