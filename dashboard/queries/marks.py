"""The things that happened in a cluster, as marks on the timeline. To add a lane, list its function in `LANES`."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from django.db.models import Q

from dashboard.timerange import TimeRange
from ingest.facts import CRASH_LOOP
from ingest.models import Cluster, Container, Event, Installer, OperatorCondition
from ingest.models.evidence import Cited
from ingest.parsers.lines.webhooks import CANCELLED

Tone = Literal["bad", "warn", "info"]


class Mark(NamedTuple):
    time: datetime | None
    tone: Tone
    text: str
    source: Cited
    node: str = ""
    component: str = ""
    number: int = 1


def _crashes(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for crash in cluster.crashes.filter(shown.holds("time")).defer("frames", "frame_lines"):
        text = f"{crash.component or 'A process'} crashed: {crash.message}"
        yield Mark(crash.time, "bad", text, crash, crash.node, crash.component)


def _restarts(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for item in Container.of(cluster).filter(shown.holds("exit_time"), restarts__gt=0).defer("exit_message"):
        text = f"{item.namespace}/{item.pod}: {item.name} exited with code {item.exit_code} ({item.exit_reason})"
        yield Mark(
            item.exit_time, "bad" if item.reason == CRASH_LOOP else "warn", text, item, item.node, item.namespace
        )


def _rollouts(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for item in Installer.of(cluster).filter(shown.holds("started")).defer("message"):
        text = f"{item.operand} revision {item.revision} on {item.node}: installer {item.phase.lower()}"
        yield Mark(item.started, "bad" if item.phase == "Failed" else "info", text, item, item.node, item.operand)


def _operators(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    troubles: dict[tuple[str, str], Tone] = {("Available", "False"): "bad", ("Degraded", "True"): "bad"}
    conditions = OperatorCondition.of(cluster).filter(
        shown.holds("since"), type__in=("Available", "Degraded", "Progressing")
    )
    for item in conditions:
        text = f"{item.operator} became {item.type}={item.status}. {item.message}"
        yield Mark(item.since, troubles.get((item.type, item.status), "info"), text, item)


def _warnings(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for event in Event.of(cluster).filter(shown.holds("last_time"), type="Warning").iterator():
        text = f"{event.reason} on {event.namespace}/{event.object_name}: {event.message}"
        yield Mark(event.last_time, "warn", text, event, event.node, event.namespace)


def _webhook_failures(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for item in cluster.webhook_failures.filter(shown.holds("time")).exclude(cause=CANCELLED).iterator():
        tone: Tone = "bad" if item.policy == "closed" else "warn"
        yield Mark(item.time, tone, f"{item.webhook}: {item.cause}", item, item.node, item.webhook, item.count)


def _api_errors(cluster: Cluster, shown: TimeRange) -> Iterator[Mark]:
    for item in cluster.audit_rollups.filter(shown.holds("time"), Q(code=429) | Q(code__gte=500)).iterator():
        text = f"Requests that began in this minute and ended with {item.code}"
        yield Mark(item.time, "warn", text, item, item.node, item.server, item.count)


LANES: dict[str, Callable[[Cluster, TimeRange], Iterator[Mark]]] = {
    "Crashes": _crashes,
    "Restarts": _restarts,
    "Installers": _rollouts,
    "Operator changes": _operators,
    "Warning events": _warnings,
    "Webhook failures": _webhook_failures,
    "API errors": _api_errors,
}
