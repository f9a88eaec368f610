"""Fills a pattern's sentences and commands with one cluster's names and numbers.

`{clause.field}` gives a field's values. `{clause.count|one call|# calls}` chooses by number. `[[ on {clause.node}]]`
is left out when a value in it is unknown. Values are inserted once and never read as templates themselves.
"""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from patterns.signals import Signal, time_span, total

Matches = Mapping[str, Sequence[Signal]]

_PLACEHOLDER = re.compile(
    r"\{(?P<clause>[a-z]\w*)\.(?P<name>[a-z][\w.]*)(?:\|(?P<one>[^|}]*)(?:\|(?P<many>[^}]*))?)?\}"
)
_OPTIONAL = re.compile(r"\[\[(.*?)\]\]", re.DOTALL)
_VALUES_NAMED = 3


def clauses_named_in(template: str) -> set[str]:
    return {match["clause"] for match in _PLACEHOLDER.finditer(template)}


def sentence(template: str, matches: Matches) -> str:
    return _fill(template, lambda match: _words(match, matches), lambda match: "unknown").strip()


def command(template: str, matches: Matches) -> str:
    """Fill a command with each field's commonest value, quoted, since people will paste it into a shell."""

    def argument(match: re.Match[str]) -> str:
        values = _ranked(matches.get(match["clause"], ()), match["name"])
        return shlex.quote(values[0]) if values else ""

    return _fill(template, argument, lambda match: match["one"] or match["name"].upper()).strip()


def spoken_duration(span: timedelta) -> str:
    seconds = abs(span.total_seconds())
    if seconds < 0.001:
        return "under 1 ms"
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 10:
        return f"{seconds:.1f} s"
    for limit, size, unit in ((120, 1, "s"), (7200, 60, "min"), (172800, 3600, "h")):
        if seconds < limit:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds / 86400:.0f} days"


def spoken_list(values: Sequence[str], most: int = _VALUES_NAMED) -> str:
    if len(values) > most:
        return f"{', '.join(values[:most])} and {len(values) - most:,} more"
    return " and ".join(filter(None, (", ".join(values[:-1]), *values[-1:])))


def counted(number: float, noun: str) -> str:
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    """Cut text between two words, unless its first word is itself too long."""
    if len(text) <= most:
        return text
    return (text[:most].rpartition(" ")[0] or text[: most - 1]).rstrip(" ,:;") + "…"


def _fill(template: str, value: Callable[[re.Match[str]], str], unknown: Callable[[re.Match[str]], str]) -> str:
    kept = _OPTIONAL.sub(lambda part: part[1] if all(map(value, _PLACEHOLDER.finditer(part[1]))) else "", template)
    return _PLACEHOLDER.sub(lambda match: value(match) or unknown(match), kept)


def _words(match: re.Match[str], matches: Matches) -> str:
    signals, name = matches.get(match["clause"], ()), match["name"]
    if not signals:
        return "" if match["many"] is not None else match["one"] or ""
    if name == "count":
        return _counted(total(signals), match)
    if name.startswith("distinct."):
        return _counted(len(_ranked(signals, name.removeprefix("distinct."))), match)
    start, end = time_span(signals)
    if name == "duration":
        return spoken_duration(end - start) if start and end and end > start else ""
    if name.startswith("gap."):
        other, _ = time_span(matches.get(name.removeprefix("gap."), ()))
        return spoken_duration(start - other) if start and other else ""
    return spoken_list(_ranked(signals, name)) or match["one"] or ""


def _counted(number: int, match: re.Match[str]) -> str:
    form = match["one"] if number == 1 else match["many"] or match["one"]
    return (form or "#").replace("#", f"{number:,}") if number else ""


def _ranked(signals: Sequence[Signal], name: str) -> list[str]:
    counts: Counter[str] = Counter()
    for signal in signals:
        value = signal.get(name)
        for element in value if isinstance(value, tuple) else (value,):
            if element != "":
                counts[f"{element:,}" if isinstance(element, int) and element > 9999 else str(element)] += signal.count
    return [value for value, _ in counts.most_common()]
