"""The state of a cluster at its latest capture."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, F, Max, Min, Q, QuerySet, Sum, When

from ingest.facts import CRASH_LOOP
from ingest.models import Cluster, Container, Coverage, Installer, Operator, WebhookFailure
from ingest.parsers.lines.webhooks import CANCELLED


@dataclass(frozen=True)
class Figure:
    """`value` is None where its source was not collected, which is not the same as zero."""

    label: str
    value: int | None
    tone: str
    anchor: str


def figures(cluster: Cluster) -> list[Figure]:
    coverage = Coverage.objects.filter(upload__cluster=cluster, upload__included=True)
    collected = set(coverage.values_list("source", flat=True).distinct())
    has_logs = any(source.startswith("log:") for source in collected)
    containers = Container.of(cluster)
    failed_calls = cluster.webhook_failures.exclude(cause=CANCELLED).aggregate(calls=Sum("count"))["calls"] or 0
    degraded = Operator.of(cluster).filter(degraded=True).count()
    failed_installers = Installer.of(cluster).filter(phase="Failed").count()
    counted = [
        ("Degraded operators", degraded, "clusteroperators" in collected, "bad", "operators"),
        ("Crash loops", containers.filter(reason=CRASH_LOOP).count(), "pods" in collected, "bad", "restarts"),
        ("Restarted containers", containers.filter(restarts__gt=0).count(), "pods" in collected, "", "restarts"),
        ("Failed installers", failed_installers, "pods" in collected, "", "installers"),
        ("Crashes", cluster.crashes.count(), has_logs, "bad", "crashes"),
        ("Failed webhook calls", failed_calls, "log:kube-apiserver" in collected, "warn", "webhooks"),
    ]
    return [
        Figure(label, count if count or looked else None, tone if count else "", anchor)
        for label, count, looked, tone, anchor in counted
    ]


def operators(cluster: Cluster) -> QuerySet[Operator]:
    concern = Case(
        When(available=False, then=0), When(degraded=True, then=1), When(progressing=True, then=2), default=3
    )
    return Operator.of(cluster).annotate(concern=concern)


def restarted(cluster: Cluster) -> QuerySet[Container]:
    """Containers that have restarted. `concern` sorts crash loops first, and then by the most restarts."""
    concern = Case(When(reason=CRASH_LOOP, then=-(10**9)), default=0) - F("restarts")
    return Container.of(cluster).filter(Q(restarts__gt=0) | Q(reason=CRASH_LOOP)).annotate(concern=concern)


def webhook_failures(cluster: Cluster) -> list[dict[str, Any]]:
    groups = list(
        cluster.webhook_failures.values("webhook", "cause", "policy").annotate(
            calls=Sum("count"), first=Min("time"), last=Max("time"), example=Min("id")
        )
    )
    examples = WebhookFailure.objects.in_bulk([group["example"] for group in groups])
    return [{**group, "example": examples[group["example"]]} for group in groups]
