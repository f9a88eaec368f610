"""A cluster's evidence once it is merged, which is all that patterns and the diagnosis see."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from msgspec import Struct

from ingest.formats.facts import Fact
from ingest.formats.layouts import STREAMED
from patterns.advisories import Advisory
from patterns.signals import Coverage, Evidence, Signal

# A fact, with the ID of the upload that holds it.
Located = tuple[str, Fact]


class FileInfo(Struct, frozen=True, kw_only=True):
    """What merging knows of a file, whichever upload it came in."""

    path: str
    lines: int = 0
    size: int = 0
    checksum: int = 0
    received: datetime
    capture_began: datetime | None = None
    captured_at: datetime | None = None
    # Shared by files that were collected together: a bundle, all that was streamed, or loose files of one sitting.
    collection: str = ""
    # Its place among the cluster's files, which does not depend on the order in which they arrived.
    position: int = 0
    # It is a log that another file holds byte for byte.
    is_repeat: bool = False
    is_read: bool = True
    # Why some of it was lost, unless later evidence has made that irrelevant.
    damage: str = ""

    @property
    def is_streamed(self) -> bool:
        return self.path.startswith(STREAMED)

    @property
    def seen(self) -> datetime:
        """When the cluster was as this file shows it. For a file that does not say, the time at which it arrived."""
        return self.captured_at or self.received


# By file ID.
Files = Mapping[str, FileInfo]


class ClusterEvidence(Evidence):
    def __init__(
        self,
        signals: Iterable[Signal],
        coverage: Iterable[Coverage],
        files: Files,
        facts: Sequence[Located] = (),
        unfold: Callable[[Signal], Sequence[Signal]] | None = None,
    ) -> None:
        """`facts` are the present state of the objects that the diagnosis reads."""
        super().__init__(signals, coverage, unfold=unfold)
        self.files, self.facts = files, facts
        self.advisories: list[Advisory] = []
        self.audit_requests = 0

    @property
    def damage(self) -> list[tuple[str, str]]:
        """The path of each file that failed or lost some of its content, and why."""
        return sorted({(file.path, file.damage) for file in self.files.values() if file.damage})
