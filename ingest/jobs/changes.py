"""Tells open pages that something changed. A page then fetches it, so a lost message is harmless."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Literal

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.db.models import Count, F, QuerySet, Sum
from django.dispatch import Signal

from ingest.models import Change, Cluster

logger = logging.getLogger(__name__)

Topic = Literal["progress", "evidence"]

# Sent with `cluster`, inside the transaction that rewrote its findings.
findings_saved = Signal()

FLEET_GROUP = "fleet"


def cluster_group(cluster_id: int) -> str:
    return f"cluster.{cluster_id}"


def page_version(cluster_id: int | None, among: QuerySet[Cluster] | None = None) -> str:
    """Return a value that differs once the pages of a cluster, or of the fleet, have changed."""
    if cluster_id is not None:
        return str(Cluster.objects.filter(pk=cluster_id).values_list("page_version", flat=True).first())
    fleet = Cluster.objects.all() if among is None else among
    return "{count}.{total}".format(**fleet.aggregate(count=Count("id"), total=Sum("page_version")))


def announce(cluster_id: int, topic: Topic) -> None:
    announce_all([cluster_id], topic)


def announce_all(cluster_ids: Sequence[int], topic: Topic) -> None:
    if topic == "evidence":
        Cluster.objects.filter(pk__in=cluster_ids).update(page_version=F("page_version") + 1)
    if settings.REDIS_URL:
        transaction.on_commit(lambda: outbox.put([(cluster_id, topic) for cluster_id in cluster_ids]))
    else:
        Change.objects.bulk_create(Change(cluster_id=cluster_id, topic=topic) for cluster_id in cluster_ids)


async def broadcast(cluster_id: int, topic: str) -> None:
    await broadcast_all([(cluster_id, topic)])


async def broadcast_all(changes: Iterable[tuple[int, str]]) -> None:
    """The fleet's pages get one message for each topic, however many clusters changed."""
    layer = get_channel_layer()
    assert layer is not None
    by_topic = defaultdict(set)
    for cluster_id, topic in changes:
        by_topic[topic].add(cluster_id)
    try:
        for topic, cluster_ids in by_topic.items():
            groups = {cluster_group(pk): [pk] for pk in cluster_ids} | {FLEET_GROUP: list(cluster_ids)}
            for group, clusters in groups.items():
                await layer.group_send(group, {"type": "changed", "topic": topic, "clusters": clusters})
    except Exception as error:
        logger.warning("Open pages could not be told of a change: %s", error)


class _Outbox:
    """Sends a change at once, unless a loop in this process has undertaken to send them in batches."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[int, str]] | None = None

    def put(self, changes: Sequence[tuple[int, str]]) -> None:
        if self._waiting is None:
            async_to_sync(broadcast_all)(changes)
        else:
            self._waiting.extend(changes)

    async def send_batch(self) -> None:
        if self._waiting is None:
            self._waiting = deque()
        await broadcast_all([self._waiting.popleft() for _ in range(len(self._waiting))])


outbox = _Outbox()
