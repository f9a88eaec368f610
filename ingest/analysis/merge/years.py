"""Settles the year of files that state none, by the dated evidence beside them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ingest.analysis.evidence import Files
from ingest.formats.clock import add_years
from patterns.signals import Coverage, Signal

_NEAR = timedelta(days=31)


def year_shifts(
    coverage: Sequence[Coverage], captured_at: datetime | None = None, files: Files | None = None
) -> dict[str, int]:
    """By file ID, the years that put it nearest to dated evidence, or else just before its bundle was captured."""
    captures = {key: file.captured_at for key, file in (files or {}).items()}
    dated = {time.date(): time for span in coverage if not span.year_guessed for time in (span.start, span.end) if time}
    anchors = [*dated.values(), *filter(None, {captured_at, *captures.values()})]
    return {
        span.file_id: years
        for span in coverage
        if span.year_guessed
        and span.end
        and (years := _years_off(span.end, anchors, captures.get(span.file_id, captured_at))) is not None
    }


def shift_signals(signals: Iterable[Signal], shifts: Mapping[str, int]) -> list[Signal]:
    return [
        replace(signal, time=_moved(signal.time, years), end=_moved(signal.end, years))
        if (years := shifts.get(signal.citation.file_id))
        else signal
        for signal in signals
    ]


def shift_coverage(coverage: Iterable[Coverage], shifts: Mapping[str, int]) -> list[Coverage]:
    return [
        span
        if (years := shifts.get(span.file_id)) is None
        else replace(span, start=_moved(span.start, years), end=_moved(span.end, years), year_guessed=False)
        for span in coverage
    ]


def _moved(time: datetime | None, years: int) -> datetime | None:
    return time and add_years(time, years)


def _years_off(end: datetime, anchors: Sequence[datetime], captured_at: datetime | None) -> int | None:
    options = [
        (abs(add_years(end, years) - anchor), years)
        for anchor in anchors
        for years in range(anchor.year - end.year - 1, anchor.year - end.year + 2)
    ]
    if options and min(options)[0] <= _NEAR:
        return min(options)[1]
    if captured_at is None:
        return None
    years = captured_at.year - end.year
    return years if add_years(end, years) <= captured_at else years - 1
