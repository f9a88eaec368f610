"""A segment's original: its files as one archive, which can be read again or downloaded like any upload."""

import tarfile
from collections.abc import Iterable
from pathlib import Path

from ingest.formats.compression import zstd

ORIGINAL = "segment.tar.zst"


def write_original(members: Iterable[tuple[str, int, Iterable[bytes]]], folder: Path) -> Path:
    """Each member is a path, a size and its text."""
    with zstd.open(path := folder / ORIGINAL, "wb", level=1) as archive:
        for name, size, chunks in members:
            info = tarfile.TarInfo(name)
            info.size = size
            archive.write(info.tobuf())
            archive.writelines(chunks)
            archive.write(bytes(-size % tarfile.BLOCKSIZE))
        archive.write(bytes(2 * tarfile.BLOCKSIZE))
    return path
