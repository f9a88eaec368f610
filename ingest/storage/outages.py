"""Tells a fault of the things around us, which will pass, from a fault of the work itself."""

import errno
import os
import sqlite3

from django.db import InterfaceError, OperationalError

# Both databases also raise OperationalError for a faulty query, so only these codes count as outages.
# PostgreSQL's are for a lost connection, a deadlock, a lack of resources, a held lock, a shutdown and an I/O error.
_POSTGRESQL_OUTAGES = ("08", "40", "53", "55P03", "57P", "58")
_SQLITE_OUTAGES = tuple(
    f"SQLITE_{name}" for name in ("BUSY", "LOCKED", "NOMEM", "READONLY", "IOERR", "CANTOPEN", "PROTOCOL")
)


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
    if isinstance(error, OperationalError | InterfaceError) and _is_database_down(error.__cause__):
        return "the database is not available"
    return ""


def _is_database_down(driver_error: BaseException | None) -> bool:
    if isinstance(driver_error, sqlite3.Error):
        return getattr(driver_error, "sqlite_errorname", "").startswith(_SQLITE_OUTAGES)
    # There is no SQLSTATE when the server could not be reached.
    state = getattr(driver_error, "sqlstate", None)
    return not state or state.startswith(_POSTGRESQL_OUTAGES)
