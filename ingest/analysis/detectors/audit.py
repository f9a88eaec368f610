"""All that evaluating draws from audit requests. No signal depends on requests more than `LOOK_BACK` before it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from ingest.analysis.detectors import client_load, node_access
from ingest.analysis.detectors.audit_signals import audit_queries, run_query
from patterns.schema import Pattern
from patterns.signals import Signal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LOOK_BACK = timedelta(minutes=client_load.MINUTES_BEFORE)


class Rollup(NamedTuple):
    """One server's requests of one minute that ended with one code, with the time and place of the first."""

    time: datetime
    file_id: str
    line: int
    server: str
    node: str
    code: int
    requests: int


def request_signals(
    database: "DuckDBPyConnection", patterns: Sequence[Pattern], known: Sequence[Signal], path_of: Callable[[str], str]
) -> list[Signal]:
    """`known` must hold the denials that came from other sources, or before these requests."""
    queries = [*audit_queries(patterns), *node_access.queries(known)]
    found = [signal for query in queries for signal in run_query(database, query, path_of)]
    return found + client_load.signals(database, path_of)


def count_requests(database: "DuckDBPyConnection") -> int:
    return int(database.execute("SELECT count(*) FROM requests").fetchall()[0][0])


def rollups(database: "DuckDBPyConnection") -> list[Rollup]:
    rows = database.execute("""
        SELECT min((received, file_id, line)), server, node, coalesce(code, 0) AS status, count(*)
        FROM requests GROUP BY date_trunc('minute', received), server, node, status ORDER BY ALL
    """).fetchall()
    return [Rollup(time.replace(tzinfo=UTC), file_id, line, *rest) for (time, file_id, line), *rest in rows]
