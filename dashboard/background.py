"""The loops that run in the web process for as long as it serves."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta

from channels.db import database_sync_to_async
from django.conf import settings
from django.utils import timezone

from dashboard.gate import Receive, Scope, Send
from dashboard.incidents.notifications import send_due
from ingest import jobs
from ingest.changes import broadcast
from ingest.models import Change
from ingest.storage import delete_discarded
from ingest.streaming.batches import tidy_batches
from ingest.transfers import delete_abandoned

logger = logging.getLogger(__name__)


async def lifespan(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    loops = [asyncio.create_task(_repeat(1.0, database_sync_to_async(_tidy, thread_sensitive=False)))]
    if settings.NOTIFY_URL:
        loops.append(asyncio.create_task(_repeat(1.0, database_sync_to_async(send_due, thread_sensitive=False))))
    if not settings.REDIS_URL:
        loops.append(asyncio.create_task(_repeat(0.15, _Relay().forward)))
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for loop in loops:
        loop.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _repeat(seconds: float, step: Callable[[], Awaitable[None]]) -> None:
    while True:
        try:
            await step()
        except Exception as error:
            logger.warning("A background step failed, and will be tried again: %r", error)
            await asyncio.sleep(2)
        await asyncio.sleep(seconds)


def _tidy() -> None:
    jobs.sweep()
    delete_discarded()
    tidy_batches()
    delete_abandoned()
    old = Change.objects.filter(created__lt=timezone.now() - timedelta(minutes=1))
    if old.exists():
        old.delete()


class _Relay:
    """Moves the workers' changes from their table into this process's channel layer."""

    def __init__(self) -> None:
        self._last_id = 0

    async def forward(self) -> None:
        for cluster_id, topic in await database_sync_to_async(self._new_changes)():
            await broadcast(cluster_id, topic)

    def _new_changes(self) -> set[tuple[int, str]]:
        changes = list(Change.objects.filter(id__gt=self._last_id))
        self._last_id = max((change.pk for change in changes), default=self._last_id)
        return {(change.cluster_id, change.topic) for change in changes}
