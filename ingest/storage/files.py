"""Files in Django's storage."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, InterfaceError
from django.utils import timezone

from ingest.models import Discard, Hold
from ingest.storage import file_cache

if TYPE_CHECKING:
    from ingest.storage.s3 import ObjectStore

_TIME_TO_ADOPT = timedelta(days=1)


class _Movable(File):  # type: ignore[type-arg]
    """Lets the storage move the file into place rather than copy it."""

    def temporary_file_path(self) -> str:
        return str(self.file.name)  # type: ignore[union-attr]


def object_store() -> "ObjectStore | None":
    """None where files are kept in a folder."""
    return cast("ObjectStore", default_storage) if settings.S3_BUCKET else None


def save_durably(name: str, content: "File[Any]") -> str:
    """Save a file so that it survives a power cut, and return the name it got."""
    saved = default_storage.save(name, content)
    if not object_store():
        sync(local_path(saved))
    return saved


def sync(path: Path) -> None:
    for target in (path, path.parent, path.parent.parent):
        descriptor = os.open(target, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def publish(name: str, path: Path) -> str:
    """Move a file into storage, under a name that is never used again. Unless it is `adopted`, it will be deleted."""
    folder, _, base = name.rpartition("/")
    name = f"{folder}/{secrets.token_hex(4)}-{base}"
    discard_unless_adopted(name)
    with deleted_on_error(name), path.open("rb") as file:
        save_durably(name, _Movable(file))
    if object_store():
        file_cache.keep(name, path)
    return name


def discard_unless_adopted(name: str) -> None:
    """For what is stored ahead of its row, so that a process which dies in between leaves nothing for ever."""
    Discard.objects.create(name=name, created=timezone.now() + _TIME_TO_ADOPT)


def adopt(*names: str) -> None:
    """Call it in the transaction that stores the names."""
    Discard.objects.filter(name__in=names).delete()


@contextmanager
def deleted_on_error(*names: str) -> Iterator[None]:
    try:
        yield
    except (DatabaseError, InterfaceError):
        # A commit whose answer was lost may have gone through, and the files are then in use.
        raise
    except BaseException:
        for name in filter(None, names):
            with suppress(OSError):
                _delete(name)
        raise


def discard(*names: str) -> None:
    """A name that ends in a slash is a folder."""
    Discard.objects.bulk_create(Discard(name=name) for name in names if name)


def delete_discarded(grace: timedelta = timedelta(minutes=1), names: Sequence[str] | None = None) -> None:
    if Hold.objects.filter(until__gt=timezone.now()).exists():
        return
    due = Discard.objects.filter(created__lte=timezone.now() - grace)
    for row in due if names is None else due.filter(name__in=names):
        _delete(row.name)
        row.delete()


def local_path(name: str) -> Path:
    """The file on this host's disk. For S3 that is a copy, which is fetched if need be."""
    if store := object_store():
        return file_cache.fetch(name, partial(store.download, name))
    return Path(default_storage.path(name))


def has_room_for(size: int) -> bool:
    return bool(shutil.disk_usage(settings.WORK_DIR).free - size >= settings.LIMITS.min_free_disk_bytes)


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        for name in folders:
            delete_folder(f"{folder}/{name}")
        for name in files:
            _delete(f"{folder}/{name}")
        default_storage.delete(folder)


def _delete(name: str) -> None:
    if name.endswith("/"):
        delete_folder(name.removesuffix("/"))
        return
    default_storage.delete(name)
    if object_store():
        file_cache.path_of(name).unlink(missing_ok=True)
