"""What the readers of a command's output share."""

from dataclasses import dataclass, field
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, Protocol

from ingest.formats.clock import parse_time
from ingest.formats.documents.items import Item
from ingest.formats.facts import Details, Fault, ObjectStatus
from ingest.formats.output import FileOutput, safe_text
from ingest.formats.terminal.prompts import Prompt

FORMAT = "command output"
# kubectl prints a time that it does not know, or an object's age, in one of these ways.
AGE = r"(?:(?:\d{1,5}[ydhms]){1,3}|<invalid>|<unknown>)"

Object = dict[str, Any]


@dataclass
class CommandOutput:
    """The output of one command. Lines that no reader claims are read as a log."""

    prompt: Prompt
    file: FileOutput
    items: list[Item] = field(default_factory=list)
    claimed: set[int] = field(default_factory=set)

    def add_status(self, kind: str, name: str, node: str, lines: range, faults: list[Fault]) -> None:
        """For something that is not an API object, such as a unit."""
        status = ObjectStatus(
            key=safe_text(f"{kind}:{node}/{name}"),
            file=self.file.number,
            line=lines.start,
            last_line=lines.stop - 1,
            kind=kind,
            namespace="",
            name=safe_text(name, 253),
            node=safe_text(node, 253),
            created=None,
            faults=[
                {**fault, "message": safe_text(fault["message"]), "problem": safe_text(fault["problem"])}
                for fault in faults
            ],
            details=Details(),
        )
        self.file.add_fact(status, FORMAT, "hosts")


class Reader(Protocol):
    def __init__(self, output: CommandOutput) -> None: ...

    def take(self, number: int, text: str) -> bool:
        """Return whether the line is this reader's, so that no other is offered it."""

    def finish(self) -> None: ...


def iso_time(text: str) -> str | None:
    """Read a time as `describe` prints it, or as YAML does."""
    try:
        time: datetime | None = parse_time(text) or parse_time(parsedate_to_datetime(text).isoformat())
    except (ValueError, OverflowError):
        return None
    return time.isoformat() if time else None
