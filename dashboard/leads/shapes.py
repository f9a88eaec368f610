"""Counts log lines by shape in DuckDB, so that only a bounded number of strings reach the template miner.

A shape is the start of a line's message, with each word that holds a digit replaced by `#`.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from dashboard.leads.coverage import Periods
from dashboard.queries.bulk import Selection, utc
from ingest.store.api import literal

MOST_WINDOW_LINES = 1_000_000
MOST_BASELINE_LINES = 500_000
MOST_SHAPES = 40_000
OPENING_LINES = 2000
_CHARACTERS = 180
_WORDS = 18

# Without klog's header up to its caller, or the fields that a structured line has before its message.
# A space is appended, so that only a message that was cut ends in a word. `_FINE` drops that partial word.
_MESSAGE = f"""CASE
    WHEN level != '' AND ascii(text) IN (69, 70, 73, 87) THEN substr(text || ' ', 31, {_CHARACTERS})
    WHEN starts_with(text, '{{') THEN substr(text || ' ', greatest(strpos(text, '"msg":'), 1), {_CHARACTERS})
    WHEN level != '' THEN substr(text || ' ', greatest(strpos(text, 'msg='), 1), {_CHARACTERS})
    ELSE left(text || ' ', {_CHARACTERS})
END"""
# This runs on every line, so it is the cheapest expression that folds most repeats. The rest runs on what is left.
_ROUGH = rf"regexp_replace({_MESSAGE}, '\d[\w.:-]*', '#', 'g')"
_FINE = rf"""array_to_string(regexp_extract_all(
    regexp_replace(regexp_replace(replace(rough, '","', '" "'), ' \S+$', ''), '[\w.#-]*#', '#', 'g'), '\S+'
)[:{_WORDS}], ' ')"""
# A goroutine dump is one event, and each of its lines would otherwise be a new template.
_IS_STACK = r"""level = '' AND regexp_matches(
    rough, '^(\s|goroutine # |created by |runtime stack:|\[signal |[^\s(]+(\(\*?[^\s()]+\)[^\s(]*)?\([#{}.,?_ ]*(\)|$))'
)"""


class ShapeCount(NamedTuple):
    """The lines of one shape in one file and one stretch of time."""

    component: str
    level: str
    shape: str
    node: str
    file_id: str
    stretch: int
    lines: int
    first_line: int
    last_line: int
    first: datetime
    last: datetime


@dataclass(frozen=True)
class Shapes:
    tallies: list[ShapeCount]
    # Lines whose shape was over the limit.
    left_out: int


def fit_to_caps(selection: Selection, periods: Periods) -> tuple[Periods, bool, bool]:
    """Keep the latest lines of the window and of the baseline. Also return whether each was cut."""
    stretch = periods.stretch_of("time")
    sizes = dict(selection.rows(f"SELECT {stretch} = 0, count(*) FROM selected GROUP BY ALL"))
    start, since = periods.start, periods.since
    if cut_window := sizes.get(True, 0) > MOST_WINDOW_LINES:
        start = min(_time_after_latest(selection, "true", MOST_WINDOW_LINES), periods.end)
    if cut_baseline := sizes.get(False, 0) > MOST_BASELINE_LINES:
        since = _time_after_latest(selection, f"{stretch} > 0", MOST_BASELINE_LINES)
    return replace(periods, start=start, since=since), cut_window, cut_baseline


def count_shapes(selection: Selection, asked: Periods, kept: Periods) -> Shapes:
    """What a cap cuts from the window does not join the baseline, where it would make the trouble look usual."""
    return _count(selection, asked.stretch_of("time"), _is_kept(asked, kept))


def count_openings(selection: Selection, file_ids: list[str]) -> Shapes:
    """The first lines of these files."""
    files = ", ".join(map(literal, file_ids))
    return _count(selection, "0", f"line <= {OPENING_LINES} AND file_id IN ({files}) AND time IS NOT NULL")


def _is_kept(asked: Periods, kept: Periods) -> str:
    since, baseline_end, start = (round(time.timestamp() * 1e6) for time in (kept.since, asked.start, kept.start))
    return f"epoch_us(time) >= {start} OR (epoch_us(time) >= {since} AND epoch_us(time) < {baseline_end})"


def _time_after_latest(selection: Selection, condition: str, count: int) -> datetime:
    [(time,)] = selection.rows(f"SELECT time FROM selected WHERE {condition} ORDER BY time DESC LIMIT 1 OFFSET {count}")
    return utc(time) + timedelta(microseconds=1)


def _count(selection: Selection, stretch: str, condition: str) -> Shapes:
    # Past the limit, lines that begin alike take turns, so that one noisy statement cannot crowd out a rare one.
    rows = selection.rows(f"""
        , roughly AS (
            SELECT component, level, {_ROUGH} AS rough, node, file_id, {stretch} AS stretch, count(*) AS lines,
                min(line) AS first_line, max(line) AS last_line, min(time) AS first_time, max(time) AS last_time
            FROM selected WHERE {condition} GROUP BY ALL
        ), tallies AS MATERIALIZED (
            SELECT component, level, {_FINE} AS shape, node, file_id, stretch, sum(lines)::BIGINT AS lines,
                min(first_line), max(last_line), min(first_time), max(last_time)
            FROM roughly WHERE NOT ({_IS_STACK}) GROUP BY ALL
        ), shapes AS (
            SELECT component, level, shape, sum(lines) AS total FROM tallies GROUP BY ALL
        ), chosen AS (
            SELECT component, level, shape FROM shapes
            ORDER BY
                row_number() OVER (PARTITION BY component, level, left(shape, 30) ORDER BY total DESC, hash(shape)),
                level NOT IN ('fatal', 'error', 'warning'), total DESC, hash(shape)
            LIMIT {MOST_SHAPES}
        )
        SELECT tallies.*, (SELECT sum(total) FROM shapes) FROM tallies SEMI JOIN chosen USING (component, level, shape)
    """)
    tallies = [ShapeCount._make((*row[:-3], utc(row[-3]), utc(row[-2]))) for row in rows]
    return Shapes(tallies, int(rows[0][-1]) - sum(tally.lines for tally in tallies) if rows else 0)


# Its name in earlier releases.
Tally = ShapeCount
