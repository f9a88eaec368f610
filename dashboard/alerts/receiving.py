"""Stores Alertmanager's and Grafana's deliveries so that their number and order do not matter."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Annotated, Literal

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from msgspec import Meta, Struct

from dashboard.incidents.grouping import Grouper
from dashboard.models import Alert
from ingest.changes import announce
from ingest.masking import mask
from ingest.models import Cluster
from ingest.parsers.clock import parse_time
from ingest.parsers.output import safe_text
from ingest.streaming.batches import lock
from ingest.uploading import clean_cluster_name, cluster_named, printable

UNLABELLED = "unlabelled"

_REPLICA_LABELS = ("prometheus_replica", "replica", "__replica__")
_REPLICAS_APART = timedelta(minutes=5)
# Sooner than this, "firing" after "resolved" is a late delivery. Later, the sender has changed its mind.
_LATE_DELIVERY = timedelta(minutes=15)


class Reported(Struct, rename="camel"):
    status: Literal["firing", "resolved"]
    labels: Annotated[dict[str, str], Meta(min_length=1)]
    starts_at: str
    ends_at: str | None = None
    annotations: dict[str, str] | None = None


class Delivery(Struct, rename="camel"):
    alerts: list[Reported]
    truncated_alerts: Annotated[int, Meta(ge=0, le=10**9)] = 0


def receive_alerts(body: bytes, token_cluster: Cluster | None, default_cluster: str) -> int:
    delivery = _decode(body)
    by_cluster: dict[str, list[Reported]] = defaultdict(list)
    for alert in delivery.alerts:
        label = safe_text(alert.labels.get(settings.CLUSTER_LABEL, ""), 200)
        name = printable(label).strip() or default_cluster or UNLABELLED
        by_cluster[token_cluster.name if token_cluster else clean_cluster_name(name)].append(alert)
    with transaction.atomic():
        # In one order, so that two deliveries cannot each hold a lock that the other needs.
        for name in sorted(by_cluster):
            cluster = _locked(name)
            grouper = Grouper(cluster)
            for alert in by_cluster[name]:
                grouper.place_alerts(_store(cluster, alert, delivery.truncated_alerts))
            announce(cluster.pk, "evidence")
    return len(delivery.alerts)


def _locked(name: str) -> Cluster:
    if not (cluster := Cluster.objects.select_for_update(no_key=True).filter(name=name).first()):
        cluster = cluster_named(name)
        lock(cluster.pk)
    return cluster


def _decode(body: bytes) -> Delivery:
    try:
        delivery = msgspec.json.decode(body, type=Delivery)
    except (ValueError, RecursionError) as error:
        raise ValidationError(f"This is not an Alertmanager webhook payload: {error}.") from error
    for index, alert in enumerate(delivery.alerts):
        if parse_time(alert.starts_at) is None:
            raise ValidationError(f"`alerts[{index}].startsAt` is not an RFC 3339 time.")
    return delivery


def _store(cluster: Cluster, reported: Reported, truncated: int) -> list[Alert]:
    """With the cluster locked. Return the rows whose episode may have changed."""
    now = timezone.now()
    start = parse_time(reported.starts_at) or now
    # Not the sender's own fingerprint, which some leave out, and which differs between replicas.
    identity = sorted(pair for pair in reported.labels.items() if pair[0] not in _REPLICA_LABELS)
    labels = _safe(reported.labels)
    name = labels.get("alertname", "Unnamed alert")
    fingerprint = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
    near = (start - 2 * _REPLICAS_APART, start + 2 * _REPLICAS_APART)
    rows = list(cluster.alerts.filter(fingerprint=fingerprint, starts_at__range=near))
    alert = next((row for row in rows if row.starts_at == start), None) or Alert(
        cluster=cluster,
        fingerprint=fingerprint,
        starts_at=start,
        name=name,
        labels=labels,
        annotations={},
        is_routine=name in ("Watchdog", "InfoInhibitor") or labels.get("severity") in ("none", "info"),
    )
    if reported.status == "resolved":
        end = max(parse_time(reported.ends_at or "") or alert.reported_end or now, start)
        alert.reported_end, alert.resolution_seen = max(end, alert.reported_end or end), now
    elif alert.resolution_seen and now - alert.resolution_seen > _LATE_DELIVERY:
        alert.reported_end = alert.resolution_seen = None
    if reported.annotations:
        alert.annotations = _safe(reported.annotations)
    alert.last_seen, alert.truncated = now, truncated
    alert.save()
    return _regroup(alert, sorted({*rows, alert}, key=lambda row: row.starts_at))


def _regroup(changed: Alert, rows: list[Alert]) -> list[Alert]:
    """Work out the episodes near this start afresh, from all that is known."""
    # A leading copy belongs to an episode that began too early to be affected.
    while rows[0].copy_of_id and rows[0].starts_at < changed.starts_at - _REPLICAS_APART:
        rows.pop(0)
    stored = [*map(_episode_fields, rows)]
    episode: Alert | None = None
    for row in rows:
        row.copy_of, row.ends_at = None, row.reported_end
        if episode and _continues(episode, row.starts_at):
            row.copy_of = episode
            episode.ends_at = max(filter(None, (episode.ends_at, row.reported_end)), default=None)
            episode.last_seen = max(episode.last_seen, row.last_seen)
        else:
            episode = row
    for row, before in zip(rows, stored, strict=True):
        if _episode_fields(row) != before:
            row.save(update_fields=list(before))
    return rows


def _episode_fields(row: Alert) -> dict[str, object]:
    return {name: getattr(row, name) for name in ("copy_of_id", "ends_at", "last_seen")}


def _continues(episode: Alert, start: datetime) -> bool:
    return start - episode.starts_at <= _REPLICAS_APART and (episode.ends_at is None or start < episode.ends_at)


def _safe(pairs: Mapping[str, str]) -> dict[str, str]:
    """Masked together with its name, which may be all that marks a value as a credential."""
    masked = {name: "[masked]" if mask(f"{name}=x") != f"{name}=x" else value for name, value in pairs.items()}
    return {safe_text(name, 200): safe_text(value, 4000) for name, value in masked.items()}
