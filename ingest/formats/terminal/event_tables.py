"""The rows of `kubectl get events` and `kubectl events`, with or without their heading."""

from ingest.formats.documents.event_summaries import TABLE_HEADING, is_table_row, table_items
from ingest.formats.terminal.reading import CommandOutput


class EventTables:
    def __init__(self, output: CommandOutput) -> None:
        self._output = output
        self._heading_line = 0
        self._lines: list[str] = []

    def take(self, number: int, text: str) -> bool:
        if text.lstrip().startswith(("LAST SEEN", "NAMESPACE")) and TABLE_HEADING.match(f"{text.lstrip()}\n".encode()):
            self.finish()
            self._heading_line, self._lines = number, [text]
        elif is_table_row(text):
            if not self._lines:
                self._heading_line, self._lines = number - 1, [""]
            self._lines.append(text)
        else:
            is_under_heading = bool(self._lines and self._lines[0])
            self.finish()
            if is_under_heading and text.strip(" `"):
                self._output.file.complain(
                    number, "The line is not a row of `kubectl get events`, and was read as a log's."
                )
            return False
        self._output.claimed.add(number)
        return True

    def finish(self) -> None:
        if self._lines:
            text, namespace = "\n".join(self._lines), self._output.prompt.namespace
            self._output.items += table_items(text, self._output.file.complain, self._heading_line, namespace)
        self._lines = []
