"""What one share of an upload gives, in a form that can travel between hosts."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Union

import msgspec
from msgspec import Struct

from ingest.analysis.capture import FileRecord
from ingest.facts import Fact
from ingest.parsers.output import Problem
from patterns.signals import Coverage, Signal

if TYPE_CHECKING:
    AnyFact = Fact
else:
    AnyFact = Union[*Fact.__subclasses__()]


class FileResult(Struct, kw_only=True):
    """One file, or if `is_stripe` one share's blocks of it. Each of `objects` has the fields of an `ApiObject`."""

    record: FileRecord
    problems: list[Problem] = []
    signals: list[Signal] = []
    coverage: list[Coverage] = []
    objects: list[tuple[tuple[str, str], tuple[int, ...], list[AnyFact], list[Signal]]] = []
    captured: list[datetime] = []
    is_current: bool = False
    is_stripe: bool = False


class Input(Struct, frozen=True):
    """A path or an uploaded file, and the numbers of the files in it."""

    name: str
    first: int
    end: int


class Contents(Struct):
    inputs: list[Input] = []
    files: list[FileResult] = []

    def save(self, path: Path) -> Path:
        # Not pickle, which would run the code of whoever can write to the shared storage.
        path.write_bytes(msgspec.msgpack.encode(self))
        return path

    @classmethod
    def load(cls, path: Path) -> "Contents":
        return msgspec.msgpack.decode(path.read_bytes(), type=cls)


@dataclass(frozen=True)
class Part:
    contents: Contents
    pack: Path
    audit_stages: Path | None
