"""What a lead is, whichever evidence it comes from."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal
from urllib.parse import urlencode

from patterns import wording
from patterns.signals import Citation


@dataclass(frozen=True)
class Reason:
    text: str
    points: float


@dataclass(frozen=True)
class Lead:
    """Something that differs. It may be a cause, a consequence or a coincidence."""

    kind: Literal["log", "change", "client"]
    title: str
    reasons: list[Reason]
    evidence: list[Citation]
    first: datetime
    count: int = 1
    component: str = ""
    # The screen that shows more of it, and that screen's filters.
    screen: str = ""
    query: dict[str, str] = field(default_factory=dict)

    @property
    def query_string(self) -> str:
        return urlencode({name: value for name, value in self.query.items() if value})

    @property
    def score(self) -> float:
        return round(sum(reason.points for reason in self.reasons), 1)


@dataclass(frozen=True)
class Gap:
    """Something that could not be compared, or only in part."""

    code: str
    text: str


@dataclass
class Harvest:
    leads: list[Lead] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    def admit(self, code: str, text: str) -> None:
        self.gaps.append(Gap(code, text))


# Earlier releases had it here.
counted = wording.counted
