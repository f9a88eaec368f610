"""Turns a log message into a literal and an expression that also fit its repeats."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_CHARACTERS = 240
_SHORTEST_LITERAL = 4
_LONGEST_LITERAL = 60
_ALIKE = 0.8
# In a structured line, what is quoted after msg=, err= or error= is prose, and tells one failure from another.
_PIECE = re.compile(
    r'(?P<masked>\[masked\])|(?P<quoted>(?<=[\s=:])(?<!msg=)(?<!err=)(?<!error=)"(?![\s,])(?:[^"\\]|\\.)*")'
    r"|(?P<word>[A-Za-z0-9_]+(?:[./@-]+[A-Za-z0-9_]+)*)|(?P<space>\s+)|.",
    re.DOTALL,
)
_LOGFMT_HEADER = re.compile(r"^(?:time|ts|level)=.*?(?=msg=)")
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
# The scan reads raw bytes, in which a JSON frame may have escaped any other character.
_SCANNABLE = re.compile(r"[A-Za-z][A-Za-z ,:_.-]*")


class Piece(NamedTuple):
    regex: str
    # Empty where the text varies.
    text: str = ""


_ANY_WORD = Piece(r"\S+")


@dataclass(frozen=True)
class Outline:
    pieces: tuple[Piece, ...]

    @classmethod
    def of(cls, message: str) -> "Outline":
        """Numbers, names with a digit, quoted values and masked credentials are taken to vary."""
        text = _LOGFMT_HEADER.sub("", message.strip()[: _CHARACTERS * 10])
        return cls(tuple(_piece(match) for match in _PIECE.finditer(text) if match.start() < _CHARACTERS))

    @property
    def regex(self) -> str:
        return "".join(piece.regex for piece in self.pieces)

    @property
    def summary(self) -> str:
        return "".join(piece.text or "…" for piece in self.pieces)

    def literal(self, *lines: str) -> str:
        """The longest fixed text that all these lines hold, or "" if there is too little."""
        runs = [run.strip()[:_LONGEST_LITERAL].strip() for run in _SCANNABLE.findall(self.summary)]
        fitting = [run for run in runs if len(run) >= _SHORTEST_LITERAL and all(run in line for line in lines)]
        return max(fitting, key=len, default="")

    def merged(self, other: "Outline") -> "Outline | None":
        """One outline for both, if they differ in only a few words."""
        pairs = list(zip(self.pieces, other.pieces, strict=False))
        if len(self.pieces) != len(other.pieces) and not (self._is_cut and other._is_cut):
            return None
        words = [(one, two) for one, two in pairs if one.text[:1].isalpha() or one != two]
        differing = [piece for one, two in words if one != two for piece in (one, two)]
        if len(differing) / 2 > (1 - _ALIKE) * len(words) + 1e-9:
            return None
        if not all(piece == _ANY_WORD or piece.text[:1].isalpha() for piece in differing):
            return None
        return Outline(tuple(one if one == two else _ANY_WORD for one, two in pairs))

    @property
    def _is_cut(self) -> bool:
        return len(self.pieces) > _CHARACTERS // 8


def escape(text: str) -> str:
    """Unlike RE2's own, it leaves spaces and punctuation readable."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def _piece(match: re.Match[str]) -> Piece:
    text = match[0]
    if match["space"]:
        return Piece(" " if text == " " else r"\s+", " " if text == " " else "")
    if match["masked"] or text == "\N{REPLACEMENT CHARACTER}":
        return Piece(".*")
    if match["quoted"]:
        return Piece('".*"')
    return _ANY_WORD if any(map(str.isdigit, text)) else Piece(escape(text), text)
