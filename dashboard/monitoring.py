"""Readiness and metrics. Both are read from the database, so every web process gives the same answer."""

import logging
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta

import redis
from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from dashboard.models import Notification
from ingest.jobs import QUEUES, live_slots, queue_of
from ingest.models import Batch, Cluster, Job, State, Tally, Upload

logger = logging.getLogger(__name__)

_COUNTERS = {
    "uploads_read": "Uploads that were read to the end.",
    "upload_bytes_read": "Their size, as they were sent.",
    "batches_read": "Streamed deliveries that were taken into a segment.",
    "job_retries": "Attempts that ended in an error, or with their worker dead, and were made again.",
    "job_failures": "Jobs that failed for good, those of unreadable uploads included.",
}


def readiness() -> dict[str, str]:
    """Anyone may ask, so the cause of a fault goes only to the log."""
    checks: dict[str, Callable[[], object]] = {
        "database": lambda: Cluster.objects.count() >= 0,
        "broker": _broker_answers,
        "worker": lambda: live_slots().keys() >= QUEUES.keys(),
    }
    answers = {}
    for name, check in checks.items():
        try:
            answers[name] = "ok" if check() else "missing"
        except Exception as error:
            logger.warning("The readiness check of the %s failed: %s", name, error)
            answers[name] = "failing"
    return answers


def _broker_answers() -> bool:
    if settings.REDIS_URL:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=2, socket_connect_timeout=2, retry=None) as client:
            return bool(client.ping())
    with tempfile.TemporaryFile(dir=settings.CELERY_BROKER_TRANSPORT_OPTIONS["data_folder_out"], buffering=0) as probe:
        return bool(probe.write(b"ok"))


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_Collector())
    return generate_latest(registry)


class _Collector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queue_metrics()
        tallies = dict(Tally.objects.values_list("name", "value"))
        for name, meaning in _COUNTERS.items():
            yield CounterMetricFamily(f"planewatch_{name}", meaning, tallies.get(name, 0))
        counts = dict(Upload.objects.order_by().values_list("state").annotate(Count("id")))
        yield _gauge("uploads", "Stored uploads.", "state", {state: counts.get(state, 0) for state in State.values})
        waiting = Batch.objects.filter(body__isnull=False).count()
        yield GaugeMetricFamily("planewatch_batches_waiting", "Streamed deliveries not yet read.", waiting)
        owed = Notification.objects.exclude(due=None).count()
        yield GaugeMetricFamily("planewatch_notifications_waiting", "Notifications not yet delivered.", owed)


def _queue_metrics() -> Iterator[Metric]:
    lengths, ages = dict.fromkeys(QUEUES, 0), dict.fromkeys(QUEUES, timedelta())
    queued = Job.objects.filter(state=State.QUEUED).values_list("kind", "is_live").annotate(Count("id"), Min("created"))
    for kind, is_live, count, oldest in queued:
        queue = queue_of(kind, is_live)
        lengths[queue] += count
        ages[queue] = max(ages[queue], timezone.now() - oldest)
    running = Counter(queue_of(job.kind, job.is_live) for job in Job.objects.filter(state=State.RUNNING))
    slots = live_slots()
    yield _gauge("jobs_running", "Jobs that a worker has taken.", "queue", {name: running[name] for name in QUEUES})
    yield _gauge("queue_length", "Jobs that wait for a worker.", "queue", lengths)
    seconds = {queue: age.total_seconds() for queue, age in ages.items()}
    yield _gauge("queue_age_seconds", "The age of the oldest waiting job.", "queue", seconds)
    yield _gauge(
        "worker_slots", "Jobs that live workers can run at once.", "queue", {name: slots[name] for name in QUEUES}
    )


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"planewatch_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
