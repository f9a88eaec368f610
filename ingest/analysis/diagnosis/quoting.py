"""Shortens a message to its decisive words, and cites the line that holds them."""

import re
from collections.abc import Callable

from ingest.analysis.captures.pack import CITED_CHARACTERS, PackedFile
from ingest.analysis.diagnosis.symptoms import Lines
from ingest.analysis.evidence import Files
from ingest.formats.documents.locating import Position, locate
from ingest.formats.logs.framing import logfmt
from ingest.formats.logs.reasons import find_reason
from patterns.signals import Citation
from patterns.wording import shortened

_MOST_LINES_SEARCHED = 5000
_STRUCTURED = re.compile(r'"(?P<text>(?:[^"\\]|\\.)*)"(?: \S+=|$)')
_NOISE = re.compile(
    r"rpc error: code = \w+ desc = |connection error: desc = |transport: "
    r"|(?<=\.) (?:no new claims to deallocate, )?preemption: .*|\\(?=\")"
    r"|\[core\] (?:\[Channel [^\]]*\] ?)?|grpc: addrConn\.createTransport |, ServerName: .*?(?=\}\. Err)"
)
_LONG_HASH = re.compile(r"\b([\da-f]{8})[\da-f]{16,}\b")


def gist(message: str, most: int) -> str:
    """Keep the outer clause, which names the object, and the clause that holds the reason."""
    found = find_reason(message)
    lines = message.strip().split("\n")
    text = message[message.rfind("\n", 0, found.start) + 1 :].partition("\n")[0] if found else lines[0]
    text = " ".join(_LONG_HASH.sub(r"\1…", _NOISE.sub("", _statement(text))).split())
    if len(text) <= most:
        return text
    # Without a known reason, the end is still the best guess, since errors are wrapped from the outside in.
    found = find_reason(text)
    start, end = (found.start, found.end) if found else (len(text) - most // 3, len(text))
    if end + 20 <= most:
        return shortened(text, most)
    head = shortened(text[:start], most // 3).removesuffix("…")
    room = most - len(head) - 3
    begin = max(min(start, max(end + room // 4, len(text) if len(text) - start < room else 0) - room), len(head))
    begin = min(text.find(" ", begin) + 1 or start, start)
    return f"{head} … {shortened(text[begin:], room)}"


def stretch(line: str, most: int) -> str:
    """Cut a line down, word for word, so that its reason stays in view."""
    found = find_reason(line)
    if len(line) <= most or not found or found.end <= most - 20:
        return shortened(line, most)
    begin = min(line.find(" ", min(found.start - most // 2, len(line) - most)) + 1 or found.start, found.start)
    return f"… {shortened(line[begin:], most)}"


def _statement(text: str) -> str:
    """Of a structured line, keep the message and the error, unless the reason is in another field."""
    pairs = logfmt(text) if "=" in text else {}
    said = match["text"] if (match := _STRUCTURED.match(text)) else pairs.get("msg")
    if not said:
        return text
    plain = ": ".join(filter(None, (said, pairs.get("err") or pairs.get("error"))))
    return plain if find_reason(plain) or not find_reason(text) else text


class Quoter:
    def __init__(self, files: Files, text_of: Callable[[str], PackedFile]) -> None:
        self._files, self._text_of = files, text_of

    def cite(self, place: Lines) -> Citation:
        lines = self._text_of(place.file_id).lines(
            place.first, min(place.last - place.first + 1, _MOST_LINES_SEARCHED)
        ) or [""]
        marked = (Position(row, 0) for row, line in enumerate(lines) if place.marker and place.marker in line)
        row, column = (locate(lines, place.message) if place.message else None) or next(marked, Position(0, 0))
        # The stretch around the decisive words, where they lie beyond what a citation holds.
        start = (
            max(column - CITED_CHARACTERS // 2, 0)
            if column > CITED_CHARACTERS - 100 and len(lines[row]) > CITED_CHARACTERS
            else 0
        )
        text = lines[row][start : start + CITED_CHARACTERS]
        return Citation(self._files[place.file_id].path, place.first + row, text, place.file_id)
