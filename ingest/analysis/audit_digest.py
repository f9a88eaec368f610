"""All that matching draws from audit requests. Given an earlier digest, it queries only the minutes that can differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ingest.analysis import client_load, node_access
from ingest.analysis.audit_signals import LIFE_SIGNS, AuditQuery, audit_queries, run_query
from ingest.analysis.audit_table import audit_requests, audit_stages, time_span
from ingest.parsers.lines.apiserver import DENIED, START
from patterns.schema import Pattern
from patterns.signals import Signal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_LOOK_BACK = timedelta(minutes=client_load.MINUTES_BEFORE)


class Rollup(NamedTuple):
    """One server's requests of one minute that ended with one code, with the time and place of the first."""

    time: datetime
    file_id: str
    line: int
    server: str
    node: str
    code: int
    requests: int


@dataclass(frozen=True)
class _Inputs:
    starts: dict[Path, datetime]
    queries: list[AuditQuery]
    # What logs say that bears on the queries.
    logged: frozenset[tuple[str, str, str, datetime]]

    def first_difference(self, other: "_Inputs") -> datetime | None:
        files = self.starts.items() ^ other.starts.items()
        times = [*(start for _, start in files), *(time for *_, time in self.logged ^ other.logged)]
        return min(times).replace(second=0, microsecond=0) if times else None


@dataclass(frozen=True)
class AuditDigest:
    inputs: _Inputs
    by_minute: list[Signal]
    overall: list[Signal]
    rollups: list[Rollup]

    @property
    def signals(self) -> list[Signal]:
        return [*self.overall, *self.by_minute]

    @property
    def requests(self) -> int:
        return sum(rollup.requests for rollup in self.rollups)


def digest(
    files: Sequence[Path],
    patterns: Sequence[Pattern],
    logged: Sequence[Signal],
    path_of: Callable[[str], str],
    earlier: AuditDigest | None = None,
) -> AuditDigest:
    inputs = _Inputs(
        {file: time_span(file)[0].replace(tzinfo=UTC) for file in files},
        audit_queries(patterns),
        frozenset(
            (signal.kind, str(signal.get("node")), str(signal.get("read")), signal.time)
            for signal in logged
            if signal.kind in (START, DENIED) and signal.time
        ),
    )
    if earlier is None or earlier.inputs.queries != inputs.queries:
        queries = [*inputs.queries, *node_access.queries(logged)]
        with audit_requests(files) as database:
            by_minute, overall = _by_minute(database, queries, path_of), _overall(database, queries, path_of)
            return AuditDigest(inputs, by_minute, overall, _rollups(database))
    if not (since := inputs.first_difference(earlier.inputs)):
        return earlier
    kept = [signal for signal in earlier.by_minute if signal.time and signal.time < since]
    rollups = [rollup for rollup in earlier.rollups if rollup.time < since]
    # A read that was denied before the window may be allowed inside it.
    queries = [*inputs.queries, *node_access.queries([*logged, *kept])]
    with audit_requests(files, among=f"received >= '{since - _LOOK_BACK:%Y-%m-%d %H:%M}:00'") as database:
        by_minute = kept + [item for item in _by_minute(database, queries, path_of) if item.time and item.time >= since]
        rollups += [rollup for rollup in _rollups(database) if rollup.time >= since]
    with audit_requests(files, among=LIFE_SIGNS) as database:
        return AuditDigest(inputs, by_minute, _overall(database, queries, path_of), rollups)


def digest_stages(
    stages: Sequence[Path], patterns: Sequence[Pattern], logged: Sequence[Signal], path_of: Callable[[str], str]
) -> tuple[list[Signal], int]:
    """The signals and the number of requests, which is all that a capture needs if it will not be stored."""
    queries = [*audit_queries(patterns), *node_access.queries(logged)]
    with audit_stages(stages) as database:
        [(requests,)] = database.execute("SELECT count(*) FROM requests").fetchall()
        return [*_overall(database, queries, path_of), *_by_minute(database, queries, path_of)], requests


def _by_minute(
    database: "DuckDBPyConnection", queries: Sequence[AuditQuery], path_of: Callable[[str], str]
) -> list[Signal]:
    found = [signal for query in queries if not query.spans_the_log for signal in run_query(database, query, path_of)]
    return found + client_load.signals(database, path_of)


def _overall(
    database: "DuckDBPyConnection", queries: Sequence[AuditQuery], path_of: Callable[[str], str]
) -> list[Signal]:
    return [signal for query in queries if query.spans_the_log for signal in run_query(database, query, path_of)]


def _rollups(database: "DuckDBPyConnection") -> list[Rollup]:
    rows = database.execute("""
        SELECT min((received, file_id, line)), server, node, coalesce(code, 0) AS status, count(*)
        FROM requests GROUP BY date_trunc('minute', received), server, node, status ORDER BY ALL
    """).fetchall()
    return [Rollup(time.replace(tzinfo=UTC), file_id, line, *rest) for (time, file_id, line), *rest in rows]
