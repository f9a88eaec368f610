from collections.abc import Callable, Iterator
from typing import NamedTuple

from ingest.formats.output import FileOutput

Lines = Iterator[tuple[int, str]]


class Table(NamedTuple):
    """`fits` is shown the start of a file. `read` is given all of its lines, numbered."""

    fits: Callable[[bytes], object]
    read: Callable[[Lines, FileOutput], None]
