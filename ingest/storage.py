"""Files in Django's storage."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from ingest.analysis.capture import split_file_id
from ingest.analysis.pack import PackedFile
from ingest.models import Discard, SourceFile


class _Movable(File):  # type: ignore[type-arg]
    """Lets the storage move the file into place rather than copy it."""

    def temporary_file_path(self) -> str:
        return str(self.file.name)  # type: ignore[union-attr]


def save_durably(name: str, content: "File[Any]") -> str:
    """Save a file so that it survives a power cut, and return the name it got."""
    saved = default_storage.save(name, content)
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
    with path.open("rb") as file:
        return save_durably(name, _Movable(file))


@contextmanager
def deleted_on_error(*names: str) -> Iterator[None]:
    try:
        yield
    except BaseException:
        for name in filter(None, names):
            default_storage.delete(name)
        raise


def discard(*names: str) -> None:
    Discard.objects.bulk_create(Discard(name=name) for name in names if name)


def delete_discarded(grace: timedelta = timedelta(minutes=1)) -> None:
    for row in Discard.objects.filter(created__lte=timezone.now() - grace):
        default_storage.delete(row.name)
        row.delete()


def local_path(name: str) -> Path:
    return Path(default_storage.path(name))


def has_room_for(size: int) -> bool:
    return bool(shutil.disk_usage(settings.WORK_DIR).free - size >= settings.LIMITS.min_free_disk_bytes)


def delete_folder(folder: str) -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(folder)[1]:
            default_storage.delete(f"{folder}/{name}")
        default_storage.delete(folder)


class Texts:
    """Opens the stored text of files, and each upload's pack only once."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._packs: dict[str, IO[bytes]] = {}

    def of(self, file: SourceFile) -> PackedFile:
        name = str(file.upload.pack)
        if name not in self._packs:
            self._packs[name] = self._stack.enter_context(default_storage.open(name))
        return PackedFile(self._packs[name], file.blocks, file.withheld)

    def by_id(self, file_id: str) -> PackedFile:
        upload_id, number = split_file_id(file_id)
        return self.of(SourceFile.objects.select_related("upload").get(upload_id=upload_id, number=number))


@contextmanager
def open_texts() -> Iterator[Texts]:
    with ExitStack() as stack:
        yield Texts(stack)
