"""Which workers are alive. Each process of a worker's pool says so itself."""

import logging
import multiprocessing
import os
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.utils import timezone

from ingest.models import WorkerSlot

logger = logging.getLogger(__name__)

# Uploads keep Celery's default queue. Streams have their own, so that no upload can hold them up.
QUEUES = {"uploads": "celery", "live": "live"}

# Made before the pool forks, so that its processes see their parent set it.
stopping = multiprocessing.RawValue("b", False)
_WORKER_ID = uuid.uuid4()


def announce_presence(queues: Sequence[str], housework: Callable[[], None]) -> None:
    """`housework` is for this host's disk, which the scheduler cannot reach."""
    threading.Thread(target=_keep_renewing, args=(_slot_id(), list(queues), housework), daemon=True).start()


def withdraw() -> None:
    WorkerSlot.objects.filter(pk=_slot_id()).delete()


def live_slots() -> Counter[str]:
    """By queue, how many jobs can run at once."""
    alive = WorkerSlot.objects.filter(seen__gt=_dead_before())
    return Counter(queue for queues in alive.values_list("queues", flat=True) for queue in queues)


def forget_the_dead() -> None:
    if (dead := WorkerSlot.objects.filter(seen__lt=_dead_before())).exists():
        dead.delete()


def _keep_renewing(slot_id: uuid.UUID, queues: list[str], housework: Callable[[], None]) -> None:
    while not stopping.value:
        try:
            WorkerSlot(id=slot_id, queues=queues).save()
            housework()
        except Exception as error:
            logger.warning("This worker could not report that it is alive: %s", error)
            connection.close()
        time.sleep(settings.JOB_LEASE_SECONDS / 4)


def _slot_id() -> uuid.UUID:
    return uuid.uuid5(_WORKER_ID, str(os.getpid()))


def _dead_before() -> datetime:
    return timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
