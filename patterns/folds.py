"""Folds a run of equal signals into one, so that a fault which repeats for days is cheap to match.

Folding changes no answer. Wherever the engine would need to see inside a fold, such as where a clause's window ends in
the middle of it, it asks `Evidence` to unfold it and matches the pattern again.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from patterns.intervals import Intervals
from patterns.signals import Signal, dated, total


def fold(run: Sequence[Signal]) -> Signal:
    """The signals are dated, in time order, and differ only in their times, counts and lines."""
    pause, reached = timedelta(), None
    for _, start, end in dated(run):
        pause, reached = max(pause, start - (reached or start)), max(reached or end, end)
    return replace(run[0], end=reached, count=total(run), longest_pause=pause)


def with_pause_over(signals: Iterable[Signal], length: timedelta) -> Iterator[Signal]:
    return (signal for signal in signals if signal.longest_pause is not None and signal.longest_pause > length)


def spanning(signals: Iterable[Signal], moment: datetime) -> Iterator[Signal]:
    return (signal for signal, start, end in folds_among(signals) if start <= moment <= end)


def partly_inside(signals: Iterable[Signal], intervals: Intervals) -> Iterator[Signal]:
    return (signal for signal, start, end in folds_among(signals) if intervals.covers_only_part(start, end))


def folds_among(signals: Iterable[Signal]) -> Iterator[tuple[Signal, datetime, datetime]]:
    return dated(signal for signal in signals if signal.longest_pause is not None)
