"""Finds the reason inside an error message, by the vocabulary in reasons.yaml."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import ryaml
from ahocorasick_rs import AhoCorasick

from patterns.schema import Action

ROOT, SPECIFIC, OF_A_DEPENDENCY, OF_A_CONNECTION = 4, 3, 2, 1

_PLAIN_START = re.compile(r"(?:\\\W|[^\\.^$*+?()\[\]{}|])+?(?=$|\\\w|[.^$(\[|]|(?:\\\W|.)[*+?{])")
# Lower-casing must keep every offset, which `str.lower` does not for all of Unicode.
_ASCII_LOWER = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")


class Reason(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    rank: int
    says: str
    actions: tuple[Action, ...]
    wordings: tuple[str, ...] = ()
    loose: tuple[str, ...] = ()
    # The component that has the fault, whoever reports it.
    fault_of: str = ""
    # The component that writes this, for a paste that does not say.
    logged_by: str = ""
    # The fault is probably in whatever the message was trying to reach.
    about_target: bool = False
    stops_it: bool = False


class Found(NamedTuple):
    """A reason, and where its words stand in the message."""

    reason: Reason
    start: int
    end: int
    is_loose: bool


class _Wording(NamedTuple):
    reason: Reason
    literal: str
    expression: re.Pattern[str]
    is_loose: bool


@cache
def reasons() -> dict[str, Reason]:
    text = Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")
    return {reason.id: reason for reason in msgspec.convert(ryaml.loads(text), list[Reason])}


@lru_cache(maxsize=4096)
def find_reason(message: str) -> Found | None:
    """Return the reason nearest to a root cause. Of equals take the last, since Go wraps errors from the outside in."""
    wordings, scanner = _vocabulary()
    text = message.lower() if message.isascii() else message.translate(_ASCII_LOWER)
    found = [
        Found(wording.reason, start, match.end(), wording.is_loose)
        for index, start, _ in scanner.find_matches_as_indexes(text, overlapping=True)[-200:]
        if (match := (wording := wordings[index]).expression.match(text, start))
    ]
    # "connect: no such file or directory" is a refused connection, and not a missing file.
    whole = [item for item in found if not any(_is_within(item, other) for other in found)]
    best = max(whole, key=lambda item: (item.reason.rank, not item.is_loose, item.start), default=None)
    # A list of errors repeats its reason, and the first of them will do.
    return best and min(
        (item for item in whole if item.reason is best.reason and item.is_loose == best.is_loose),
        key=lambda item: item.start,
    )


def literals() -> set[str]:
    """What to scan a log for. The scan heeds case, so each comes as it would also begin a sentence."""
    plain = {wording.literal for wording in _vocabulary()[0] if not wording.is_loose}
    return {*plain, *(literal[0].upper() + literal[1:] for literal in plain)}


def _is_within(item: Found, other: Found) -> bool:
    is_shorter = item.end - item.start < other.end - other.start
    return is_shorter and other.start <= item.start and item.end <= other.end


@cache
def _vocabulary() -> tuple[list[_Wording], AhoCorasick]:
    wordings = [
        _Wording(reason, _literal(source), re.compile(source, re.IGNORECASE), is_loose)
        for reason in reasons().values()
        for is_loose, sources in ((False, reason.wordings), (True, reason.loose))
        for source in sources
    ]
    return wordings, AhoCorasick([wording.literal.lower() for wording in wordings])


def _literal(source: str) -> str:
    match = _PLAIN_START.match(source)
    if len(literal := re.sub(r"\\(.)", r"\1", match[0] if match else "")) < 4:
        raise ValueError(f"The wording {source!r} must begin with four or more plain characters.")
    return literal
