from dataclasses import dataclass
from typing import Any

from ingest.formats.output import FileOutput


@dataclass
class Record:
    """A JSON or YAML mapping that is not an API object, with the text that it came from."""

    value: dict[str, Any]
    output: FileOutput
    line: int
    text: str
    _first_line: int
    _searched: int = 0

    def line_of(self, fragment: str) -> int:
        """Return the line of the next place that holds this text. Ask in the order of the file."""
        if (position := self.text.find(fragment, self._searched)) < 0:
            return self.line
        self._first_line += self.text.count("\n", self._searched, position)
        self._searched = position + 1
        return self._first_line
