"""A stored file that arrives in chunks. What is in storage is the only record of how much has come.

In a folder the file grows in place. An object in S3 cannot, so there each chunk is an object, named for its range,
until a worker joins them.
"""

import os
import shutil
from pathlib import Path

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from ingest.storage.files import delete_folder, local_path, object_store, sync


def create(name: str) -> None:
    if object_store():
        write(name, 0, b"")
        return
    path = local_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    sync(path)


def length(name: str) -> int:
    if object_store():
        return max((end for _, end, _ in _ranges(name)), default=0)
    return local_path(name).stat().st_size


def write(name: str, offset: int, chunk: bytes) -> None:
    """The offset must not lie past the length."""
    if object_store():
        default_storage.save(f"{_folder(name)}/{offset}-{offset + len(chunk)}", ContentFile(chunk))
        return
    with local_path(name).open("r+b") as file:
        file.seek(offset)
        file.write(chunk)
        file.flush()
        os.fsync(file.fileno())


def join(name: str, work_folder: Path) -> None:
    """Make one object of the chunks, if there are any. It can be stopped at any point and called again."""
    store = object_store()
    if not (store and (ranges := _ranges(name))):
        return
    if not store.exists(name):
        joined, piece = work_folder / "joined", work_folder / "piece"
        with joined.open("w+b") as file:
            for start, _, chunk in ranges:
                store.download(chunk, piece)
                file.seek(start)
                with piece.open("rb") as source:
                    shutil.copyfileobj(source, file)
            store.save(name, File(file))
        joined.unlink()
    delete_folder(_folder(name))


def _ranges(name: str) -> list[tuple[int, int, str]]:
    found = ((*chunk.split("-"), chunk) for chunk in default_storage.listdir(_folder(name))[1])
    return sorted((int(start), int(end), f"{_folder(name)}/{chunk}") for start, end, chunk in found)


def _folder(name: str) -> str:
    return f"{name}.chunks"
