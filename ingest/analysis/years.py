"""Settles the year of files that state none, by the dated evidence beside them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ingest.parsers.clock import add_years
from patterns.signals import Coverage, Signal

_NEAR = timedelta(days=31)


def year_shifts(coverage: Sequence[Coverage], captured_at: datetime | None = None) -> dict[str, int]:
    """By file ID, the years that put it nearest to dated evidence, or else just before the capture."""
    dated = {time.date(): time for span in coverage if not span.year_guessed for time in (span.start, span.end) if time}
    anchors = [*dated.values(), *filter(None, [captured_at])]
    return {
        span.file_id: years
        for span in coverage
        if span.year_guessed and span.end and (years := _years_off(span.end, anchors, captured_at)) is not None
    }


def align_years(
    signals: Sequence[Signal], coverage: Sequence[Coverage], captured_at: datetime | None = None
) -> tuple[list[Signal], list[Coverage]]:
    shifts = year_shifts(coverage, captured_at)

    def moved(time: datetime | None, file_id: str) -> datetime | None:
        return time and add_years(time, shifts[file_id])

    return (
        [
            replace(signal, time=moved(signal.time, file_id), end=moved(signal.end, file_id))
            if (file_id := signal.citation.file_id) in shifts
            else signal
            for signal in signals
        ],
        [
            replace(span, start=moved(span.start, span.file_id), end=moved(span.end, span.file_id), year_guessed=False)
            if span.file_id in shifts
            else span
            for span in coverage
        ],
    )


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
