"""Counts each failed webhook call once, though it may leave a warning, an error line and an audit record."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec.structs import replace

from ingest.analysis.detectors.audit_signals import AUDITED_WEBHOOK_FAILURE
from ingest.formats.logs.lines.webhooks import ECHO, FAILURE
from patterns.signals import Coverage, Signal, in_time_order

# The dispatcher logs both lines together, but it rate-limits the second, and a starved server stalls between them.
_ECHO_DELAY = timedelta(seconds=30)


def count_calls(signals: Sequence[Signal], coverage: Sequence[Coverage]) -> Iterator[Signal]:
    callers = {signal.origin.stream for signal in signals if signal.kind in (FAILURE, ECHO)}
    logs = [span for span in coverage if span.source.endswith("apiserver") or span.origin.stream in callers]
    logs = [span for span in logs if span.source.startswith("log:")]
    groups: dict[tuple[object, ...], list[Signal]] = defaultdict(list)
    for signal in signals:
        if signal.kind == AUDITED_WEBHOOK_FAILURE:
            if not any(_shows(log, signal) for log in logs):
                yield replace(signal, kind=FAILURE)
            continue
        if signal.kind in (FAILURE, ECHO) and signal.get("policy") == "open":
            groups[signal.origin.node, signal.get("webhook"), signal.get("cause")].append(signal)
        if signal.kind != ECHO:
            yield signal
    for group in groups.values():
        yield from _lone_echoes(in_time_order(group))


def _lone_echoes(group: Sequence[Signal]) -> Iterator[Signal]:
    warnings = deque(signal for signal in group if signal.kind == FAILURE)
    used = 0
    for echo in (signal for signal in group if signal.kind == ECHO):
        alone = echo.count
        while alone and warnings:
            warning = warnings[0]
            if warning.time and echo.end and warning.time > echo.end:
                break
            is_stale = warning.end and echo.time and echo.time - warning.end > _ECHO_DELAY
            paired = 0 if is_stale else min(alone, warning.count - used)
            alone, used = alone - paired, used + paired
            if is_stale or used == warning.count:
                warnings.popleft()
                used = 0
        if alone:
            yield replace(echo, kind=FAILURE, count=alone)


def _shows(log: Coverage, request: Signal) -> bool:
    """Whether this log is of the server that served the request, and was being written during it."""
    ours, theirs = request.origin, log.origin
    if ours.node and theirs.node and ours.node != theirs.node:
        return False
    if theirs.component.endswith("apiserver") and theirs.component != ours.component:
        return False
    return bool(log.start and log.end and request.time and request.end) and (
        log.start <= request.end and request.time <= log.end  # type: ignore[operator]
    )
