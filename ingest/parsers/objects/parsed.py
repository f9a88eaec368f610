"""What one API object gives."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TypedDict

from ingest.facts import Fact
from ingest.parsers.output import FileOutput, Sighting, occurrence_key, safe_fields
from patterns.signals import Origin, Signal


class Place(TypedDict):
    key: str
    file: int
    line: int


@dataclass
class Parsed:
    """Collects what one object gives."""

    output: FileOutput
    line: int
    kind: str
    identity: str
    known_as: tuple[str, str] | None = None
    facts: list[Fact] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)

    def place(self, *key: object) -> Place:
        return Place(key="/".join(map(str, key)), file=self.output.number, line=self.line)

    def signal(
        self, sighting: Sighting | None, origin: Origin, time: datetime | None, end: datetime | None = None
    ) -> None:
        if sighting is None:
            return
        time = time or end
        self.signals.append(
            Signal(
                kind=sighting.kind,
                time=time,
                end=max(time, end) if time and end else time,
                citation=self.output.cite(self.line),
                origin=origin,
                fields=safe_fields(sighting.fields),
                keys=occurrence_key(sighting.kind, self.identity, origin.component, str(time)),
            )
        )
