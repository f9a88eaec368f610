"""Reads lines from the stored text of files."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import IO, cast

from ingest.analysis.captures.capture import split_file_id
from ingest.analysis.captures.pack import PackedFile
from ingest.models import SegmentPiece, SourceFile
from ingest.storage import file_cache
from ingest.storage.files import local_path, object_store


def _open_pack(name: str) -> IO[bytes]:
    if (store := object_store()) and not file_cache.path_of(name).exists():
        return cast(IO[bytes], store.open_ranges(name))
    return local_path(name).open("rb")


class _PiecedFile(PackedFile):
    """A file of a segment that is not sealed yet. Each block of its index also says which piece holds it."""

    def __init__(
        self, packs: Callable[[int], IO[bytes]], index: Sequence[Sequence[int]], withheld: Sequence[Sequence[int]]
    ) -> None:
        super().__init__(io.BytesIO(), index, withheld)
        self._packs = packs

    def _compressed(self, entry: Sequence[int]) -> bytes:
        self._pack = self._packs(entry[3])
        return super()._compressed(entry)


class Texts:
    """Opens the stored text of files, and each pack only once."""

    def __init__(self, stack: ExitStack) -> None:
        self._open = cache(lambda name: stack.enter_context(_open_pack(name)))
        self._pieces = cache(lambda upload_id: list(SegmentPiece.objects.filter(upload=upload_id)))

    def of(self, file: SourceFile) -> PackedFile:
        if not file.upload.pack:
            if pieces := self._pieces(file.upload_id):
                return self.in_pieces(pieces, file.number, file.withheld)
            # It has just been sealed.
            file = SourceFile.objects.select_related("upload").get(upload=file.upload_id, number=file.number)
        return PackedFile(self._open(str(file.upload.pack)), file.blocks, file.withheld)

    def in_pieces(
        self, pieces: Sequence[SegmentPiece], number: int, withheld: Sequence[Sequence[int]] = ()
    ) -> PackedFile:
        extents = ((position, piece.files.get(str(number))) for position, piece in enumerate(pieces))
        index = [(*block, position) for position, extent in extents if extent for block in extent["blocks"]]
        return _PiecedFile(lambda position: self._open(str(pieces[position].pack)), index, withheld)

    def by_id(self, file_id: str) -> PackedFile:
        upload_id, number = split_file_id(file_id)
        return self.of(SourceFile.objects.select_related("upload").get(upload_id=upload_id, number=number))


@contextmanager
def open_texts() -> Iterator[Texts]:
    with ExitStack() as stack:
        yield Texts(stack)
