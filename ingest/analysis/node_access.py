"""What audit logs say of API servers' starts, of reads that nodes were denied, and of those reads succeeding later."""

from collections.abc import Sequence
from datetime import datetime

from ingest.analysis.audit_signals import AuditQuery
from ingest.parsers.lines.apiserver import DENIED, GRAPH_RESOURCES, REASONS, START
from patterns.signals import Signal

ALLOWED_LATER = "node.allowed_later"
KINDS = (ALLOWED_LATER,)

_NODE_READS = f"""(
    SELECT *, "user"[13:] AS kubelet, concat("user"[13:], ' ', resource, ' ', namespace, '/', name) AS read,
        code = 403 AND regexp_matches(concat(denial, message), '{"|".join(REASONS)}') AS denied
    FROM requests
    WHERE server = 'kube-apiserver' AND starts_with("user", 'system:node:') AND resource IN {GRAPH_RESOURCES}
)"""
_READ_FIELDS = {"kubelet": "kubelet", "resource": "resource", "read": "read"}

_FIRST_DENIALS = f"""(
    SELECT read, min(received) AS first_denied FROM (
        SELECT read, received FROM {_NODE_READS} WHERE denied
        UNION ALL SELECT unnest(?::TEXT[]), unnest(?::TIMESTAMP[])
    ) GROUP BY read
)"""

# Each process makes up a new UID for its own loopback client. The first UID of a log is a start only if it opens by
# filling its caches; a later one is if an earlier one has fallen silent.
_STARTS = """(
    WITH lives AS (
        SELECT server, node, min(received) AS received, max(received) AS last_seen,
            arg_min(file_id, received) AS file_id, arg_min(line, received) AS line,
            regexp_matches(arg_min(uri, received), 'limit=500&resourceVersion=0|sendInitialEvents=true') AS fills_caches
        FROM requests WHERE server = 'kube-apiserver' AND "user" = 'system:apiserver' AND user_uid IS NOT NULL
        GROUP BY server, node, user_uid
    )
    SELECT server, node, received, received AS completed, file_id, line FROM lives
    WHERE fills_caches
        OR EXISTS (FROM lives AS earlier WHERE earlier.node = lives.node AND earlier.last_seen < lives.received)
    UNION ALL
    SELECT server, node, received, received, file_id, line FROM requests AS marked
    WHERE early AND NOT EXISTS (FROM lives WHERE lives.node = marked.node)
    QUALIFY coalesce(epoch(received - lag(received) OVER (PARTITION BY node ORDER BY received, line)) > 60, true)
)"""
_NOT_IN_A_LOG = """NOT EXISTS (
    FROM (SELECT unnest(?::TEXT[]) AS logged_node, unnest(?::TIMESTAMP[]) AS logged)
    WHERE (logged_node IN (node, '') OR node = '') AND abs(epoch(received - logged)) < 30
)"""


def queries(logged: Sequence[Signal]) -> list[AuditQuery]:
    """`logged` are the signals from logs: a denial there may be answered here, and a start there is not repeated."""
    return [
        AuditQuery(START, _NOT_IN_A_LOG, {}, _STARTS, parameters=_columns(logged, START, "node"), spans_the_log=True),
        AuditQuery(DENIED, "denied", _READ_FIELDS, _NODE_READS),
        AuditQuery(
            ALLOWED_LATER,
            "code BETWEEN 200 AND 299 AND received > first_denied",
            _READ_FIELDS,
            f"{_NODE_READS} JOIN {_FIRST_DENIALS} USING (read)",
            bucket="date_trunc('minute', received)",
            parameters=_columns(logged, DENIED, "read"),
        ),
    ]


def _columns(signals: Sequence[Signal], kind: str, name: str) -> tuple[list[str], list[datetime]]:
    rows = [(str(signal.get(name)), signal.time) for signal in signals if signal.kind == kind and signal.time]
    return [value for value, _ in rows], [time.replace(tzinfo=None) for _, time in rows]
