"""What audit logs say of API servers' starts, of reads that nodes were denied, and of those reads succeeding later."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ingest.analysis.detectors.audit_signals import AuditQuery
from ingest.formats.logs.lines.apiserver import DENIED, GRAPH_RESOURCES, REASONS, START
from ingest.formats.logs.lines.releases import VERSION
from patterns.releases import RELEASE
from patterns.signals import Origin, Signal, Value, dated, in_time_order, time_span, total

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

# What a server's requests to itself show, by the ten minutes. `with_starts` turns them into starts and releases.
LOOPBACK, EARLY = "audit.loopback", "audit.early"
_OWN_REQUESTS = AuditQuery(
    LOOPBACK,
    where="\"user\" = 'system:apiserver'",
    fields={
        "uid": "user_uid",
        "fills_caches": "regexp_matches(uri, 'limit=500&resourceVersion=0|sendInitialEvents=true')::INT",
        "version": f"regexp_extract(agent, '^kube-apiserver/{VERSION}', 1)",
    },
    bucket="time_bucket(INTERVAL 10 MINUTE, received)",
    end="received",
)
_EARLY_REQUESTS = AuditQuery(EARLY, where="early", fields={}, end="received")
_SAME_START = timedelta(seconds=30)
_BETWEEN_STARTS = timedelta(seconds=60)


def queries(logged: Sequence[Signal]) -> list[AuditQuery]:
    """`logged` are signals from elsewhere, since a denial there may be answered here."""
    return [
        _OWN_REQUESTS,
        _EARLY_REQUESTS,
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


def with_starts(signals: Sequence[Signal]) -> list[Signal]:
    """Replace servers' own requests with the starts and releases that they show. A logged start is not repeated."""
    own = in_time_order(signal for signal in signals if signal.kind == LOOPBACK)
    early = in_time_order(signal for signal in signals if signal.kind == EARLY)
    logged = [signal for signal in signals if signal.kind == START]
    starts = [
        replace(first, kind=START, end=first.time, fields={}, count=1)
        for first in _first_requests(own, early)
        if not any(_is_same_start(first, other) for other in logged)
    ]
    releases = [
        replace(span, kind=RELEASE, fields={"product": "kubernetes", "version": span.get("version")})
        for span in _spans(own, "version")
    ]
    return [*(signal for signal in signals if signal.kind not in (LOOPBACK, EARLY)), *starts, *releases]


def _first_requests(own: Sequence[Signal], early: Sequence[Signal]) -> Iterator[Signal]:
    """Each process makes up a new UID for its own client.

    The first UID of a log is a start only if it opens by filling its caches. A later one is if an earlier one has
    fallen silent. Where no UID is logged, OpenShift's mark on early requests stands in.
    """
    lives = [life for life in _spans(own, "uid") if life.origin.component == "kube-apiserver"]
    first_ends: dict[str, datetime] = {}
    for life, start, end in dated(lives):
        node = life.origin.node
        if life.get("fills_caches") or first_ends.get(node, start) < start:
            yield life
        first_ends[node] = min(end, first_ends.get(node, end))
    previous: dict[str, datetime] = {}
    for signal, start, end in dated(signal for signal in early if signal.origin.node not in first_ends):
        if (last := previous.get(signal.origin.node)) is None or start - last > _BETWEEN_STARTS:
            yield signal
        previous[signal.origin.node] = end


def _spans(own: Sequence[Signal], name: str) -> list[Signal]:
    """For each server and each value of a field, its first signal, made to reach until its last."""
    groups: dict[tuple[Origin, Value], list[Signal]] = defaultdict(list)
    for signal in own:
        if value := signal.get(name):
            groups[signal.origin, value].append(signal)
    return [replace(group[0], end=time_span(group)[1], count=total(group)) for group in groups.values()]


def _is_same_start(audited: Signal, logged: Signal) -> bool:
    ours, theirs = audited.origin.node, logged.origin.node
    is_near = audited.time and logged.time and abs(audited.time - logged.time) < _SAME_START
    return bool(is_near) and (ours == theirs or not (ours and theirs))


def _columns(signals: Sequence[Signal], kind: str, name: str) -> tuple[list[str], list[datetime]]:
    rows = [(str(signal.get(name)), signal.time) for signal in signals if signal.kind == kind and signal.time]
    return [value for value, _ in rows], [time.replace(tzinfo=None) for _, time in rows]
