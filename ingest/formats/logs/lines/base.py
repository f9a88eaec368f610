from collections.abc import Callable
from dataclasses import dataclass

from ingest.formats.logs.framing import LogLine
from ingest.formats.output import Sighting


@dataclass(frozen=True)
class LineParser:
    """`read` is given each line that holds one of the literals, and the component that wrote it, if known."""

    kinds: tuple[str, ...]
    literals: tuple[str, ...]
    read: Callable[[LogLine, str], Sighting | None]
