"""Receives deliveries. Each is one row until a worker folds it into a segment."""

import hashlib
import json
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ingest import jobs
from ingest.formats.compression import zstd
from ingest.intake.deliveries import Lines
from ingest.models import Batch, Cluster, Job
from ingest.models.uploads import PENDING
from ingest.store.marks import lock_cluster

_RETRY_HORIZON = timedelta(days=1)


def receive_batch(cluster: Cluster, lines: Lines) -> int:
    """Store the lines and see that a job will read them. Return how many there are."""
    count = sum(map(len, lines.values()))
    if count:
        body = json.dumps(lines).encode()
        packed = zstd.compress(body, 1)
        with transaction.atomic():
            lock_cluster(cluster.pk)
            # A sender that missed our answer sends the same batch again.
            cluster.batches.get_or_create(digest=hashlib.sha256(body).hexdigest(), defaults={"body": packed})
            ensure_job(cluster)
    return count


def unpack(batch: Batch) -> Lines:
    return dict(json.loads(zstd.decompress(bytes(batch.body or b""))))


def ensure_job(cluster: Cluster) -> None:
    """With the cluster locked. Only one job at a time may grow its segment."""
    has_job = cluster.jobs.filter(kind=Job.Kind.STREAM, state__in=PENDING).exists()
    if not has_job and cluster.batches.filter(body__isnull=False).exists():
        jobs.enqueue(Job.Kind.STREAM, cluster)


def tidy_batches() -> None:
    """Forget old digests, and pick up batches whose job failed for good."""
    now = timezone.now()
    if (old := Batch.objects.filter(body=None, received__lt=now - _RETRY_HORIZON)).exists():
        old.delete()
    waiting = Batch.objects.filter(body__isnull=False, received__lt=now - timedelta(minutes=1))
    for cluster in Cluster.objects.filter(pk__in=waiting.values("cluster")):
        with transaction.atomic():
            lock_cluster(cluster.pk)
            ensure_job(cluster)
