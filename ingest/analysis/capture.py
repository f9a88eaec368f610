"""Everything read from one upload, or from the paths of one `planewatch analyze`."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from msgspec import Struct

from ingest.analysis.pack import BlockIndex
from ingest.facts import ClusterVersion, Fact
from ingest.parsers.output import Problem
from patterns.signals import Coverage, Signal

FactT = TypeVar("FactT", bound=Fact)

FileStatus = Literal["read", "skipped", "failed"]

_LOSS = re.compile(r"is damaged|cut off|cannot be read|Not valid|parser failed")

ACCEPTED = (
    "Planewatch reads must-gather bundles, Cilium sysdumps, Kubernetes audit logs, component logs and journals, "
    "objects as YAML or JSON, and the output of commands such as kubectl, systemctl and etcdctl: loose, in folders, "
    "or packed as tar, gzip, xz or zip."
)


class FileRecord(Struct, frozen=True, kw_only=True):
    """One line of the receipt. `detail` is the format of a file that was read, and otherwise the reason."""

    number: int
    path: str
    status: FileStatus
    detail: str
    size: int = 0
    lines: int = 0
    component: str = ""
    node: str = ""
    namespace: str = ""
    pod: str = ""
    start: datetime | None = None
    end: datetime | None = None
    blocks: BlockIndex = []
    withheld: list[tuple[int, int]] = []


@dataclass
class Capture:
    id: str
    pack: Path
    audit: Path | None = None
    files: list[FileRecord] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    # The time that a bundle states for itself. Loose files state none.
    captured_at: datetime | None = None
    # In place of `audit`, for a capture that will not be stored.
    audit_stages: list[Path] = field(default_factory=list)

    def all(self, kind: type[FactT]) -> list[FactT]:
        return [fact for fact in self.facts if isinstance(fact, kind)]

    def file(self, file_id: str) -> FileRecord:
        return self.files[split_file_id(file_id)[1]]

    @property
    def cluster_uids(self) -> list[str]:
        return sorted({version.cluster_uid for version in self.all(ClusterVersion)} - {""})

    @property
    def damage(self) -> list[tuple[str, str]]:
        failed = {file.number for file in self.files if file.status == "failed"}
        return damage_among(self.problems, failed)

    @property
    def is_empty(self) -> bool:
        return not any(file.status == "read" and file.detail != "capture time" for file in self.files)

    def explain_emptiness(self) -> str:
        causes = [f"{problem.file}: {problem.message}" for problem in self.problems[:3]]
        return " ".join(["Nothing readable was found.", *causes, ACCEPTED])


def damage_among(problems: Iterable[Problem], failed: Container[int]) -> list[tuple[str, str]]:
    """For each file that failed, is cut off or lost some of its content, its path and its first such problem."""
    found: dict[str, str] = {}
    for problem in problems:
        if problem.file_number in failed or _LOSS.search(problem.message):
            found.setdefault(problem.file, problem.message)
    return list(found.items())


def file_id(capture_id: str, number: int) -> str:
    return f"{capture_id}:{number}"


def split_file_id(file_id: str) -> tuple[str, int]:
    capture_id, _, number = file_id.partition(":")
    return capture_id, int(number)
