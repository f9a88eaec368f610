"""Takes Alertmanager's and Grafana's deliveries."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from msgspec import Meta, Struct

from dashboard.alerts.storing import Arrival, Reported, store_alerts
from ingest.analysis.api import parse_time, safe_text
from ingest.intake import clean_cluster_name, printable
from ingest.models import Cluster

UNLABELLED = "unlabelled"

_held: ContextVar[list[Arrival] | None] = ContextVar("held", default=None)


class Delivery(Struct, rename="camel"):
    alerts: list[Reported]
    truncated_alerts: Annotated[int, Meta(ge=0, le=10**9)] = 0


def receive_alerts(body: bytes, token_cluster: Cluster | None, default_cluster: str) -> int:
    delivery = _decode(body)
    arrivals = []
    for alert in delivery.alerts:
        label = printable(safe_text(alert.labels.get(settings.CLUSTER_LABEL, ""), 200)).strip()
        name = token_cluster.name if token_cluster else clean_cluster_name(label or default_cluster or UNLABELLED)
        arrivals.append(Arrival.of(name, alert, delivery.truncated_alerts))
    if (held := _held.get()) is not None:
        held += arrivals
    elif arrivals:
        store_alerts(arrivals)
    return len(arrivals)


@contextmanager
def held_back() -> Iterator[list[Arrival]]:
    """What is received inside is only collected. The caller must store it before the sender is answered."""
    held: list[Arrival] = []
    reset = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(reset)


def _decode(body: bytes) -> Delivery:
    try:
        delivery = msgspec.json.decode(body, type=Delivery)
    except (ValueError, RecursionError) as error:
        raise ValidationError(f"This is not an Alertmanager webhook payload: {error}.") from error
    for index, alert in enumerate(delivery.alerts):
        if parse_time(alert.starts_at) is None:
            raise ValidationError(f"`alerts[{index}].startsAt` is not an RFC 3339 time.")
    return delivery
