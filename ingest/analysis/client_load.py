"""The minutes in which an API server shed load, and the client that sent it the most in each."""

from collections.abc import Callable
from datetime import UTC
from typing import TYPE_CHECKING

from ingest.analysis.audit_signals import AuditQuery, run_query
from ingest.parsers.output import safe_fields
from patterns.signals import Citation, Origin, Signal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

SHED = "audit.shed"
TOP_CLIENT = "audit.top_client"
KINDS = (SHED, TOP_CLIENT)

# A disruption budget, a cold watch cache and a server that is starting or stopping answer 429 too.
_SHED = AuditQuery(
    SHED,
    where="""code = 429 AND subresource IS DISTINCT FROM 'eviction'
        AND NOT regexp_matches(coalesce(message, ''), 'initializ|shutting down|disruption budget')""",
    fields={},
    bucket="date_trunc('minute', received)",
)

# The server's own loopback client is exempt from flow control, so it is never the one to blame.
_TOP_CLIENTS = """
    WITH clients AS (
        SELECT server, node, date_trunc('minute', received) AS minute, "user", count(*) AS sent,
            min((received, file_id, line)) AS opening, max(received) AS closing,
            mode(concat_ws(' ', verb, resource)) AS request
        FROM requests
        WHERE date_trunc('minute', received) IN (SELECT unnest(?::TIMESTAMP[])) AND "user" <> 'system:apiserver'
        GROUP BY ALL
    )
    SELECT server, node, "user", request, sent, opening, closing,
        100 * sent // sum(sent) OVER (PARTITION BY server, node, minute)
    FROM clients QUALIFY row_number() OVER (PARTITION BY server, node, minute ORDER BY sent DESC, "user") = 1
"""


def signals(database: "DuckDBPyConnection", path_of: Callable[[str], str]) -> list[Signal]:
    """Clients are ranked only in the minutes with a 429, so a healthy log costs one scan of its status codes."""
    found = list(run_query(database, _SHED, path_of))
    minutes = {signal.time.replace(second=0, microsecond=0, tzinfo=None) for signal in found if signal.time}
    rows = database.execute(_TOP_CLIENTS, [sorted(minutes)]).fetchall() if minutes else []
    return found + [
        Signal(
            kind=TOP_CLIENT,
            time=first.replace(tzinfo=UTC),
            end=last.replace(tzinfo=UTC),
            citation=Citation(path_of(file_id), line, "", file_id),
            origin=Origin(component=server, node=node),
            fields=safe_fields({"user": user, "request": request, "percent": int(percent), "per_minute": sent}),
            count=sent,
        )
        for server, node, user, request, sent, (first, file_id, line), last, percent in rows
    ]
