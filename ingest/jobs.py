"""Leased jobs.

A worker claims a row with one conditional UPDATE and renews its lease while it works. If it dies, the lease ends and
`sweep` queues the job again. A worker may write results only inside `Lease.fence`, so one that was given up for dead
cannot overwrite its successor.
"""

import logging
import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from celery import current_app
from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from ingest.analysis.reading import Interrupted
from ingest.changes import announce
from ingest.models import Cluster, Job, Upload
from ingest.models.uploads import State

logger = logging.getLogger(__name__)

RUN_JOB = "ingest.run_job"

_BEAT_SECONDS = 0.3


class JobError(Exception):
    """A failure that another attempt would only repeat. Its message is for the user."""


def enqueue(kind: Job.Kind, cluster: Cluster, upload: Upload | None = None) -> Job:
    job = Job.objects.create(kind=kind, cluster=cluster, upload=upload, due=_lease_end())
    transaction.on_commit(lambda: _send(job.pk))
    return job


def run(job_id: int, work: Callable[["Lease"], None]) -> None:
    """Do the job, unless another worker has it or has done it."""
    holder = uuid.uuid4()
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not queued.update(state=State.RUNNING, holder=holder, due=_lease_end(), attempts=F("attempts") + 1):
        return
    lease = Lease(Job.objects.get(pk=job_id), holder)
    try:
        with lease.kept_alive():
            work(lease)
        lease.held.update(state=State.DONE)
    except Interrupted:
        logger.info("Job %s was taken from this worker", job_id)
    except JobError as error:
        _fail(lease.held, str(error))
    except Exception as error:
        logger.exception("Job %s failed", job_id)
        _retry_or_fail(lease.held, lease.job, f"{type(error).__name__}: {error}")


def sweep() -> None:
    """Recover the jobs of dead workers, and send again any message that the broker may have lost."""
    overdue = Job.objects.filter(due__lt=timezone.now())
    for job in overdue.filter(state=State.RUNNING):
        abandoned = overdue.filter(pk=job.pk, state=State.RUNNING, holder=job.holder)
        _retry_or_fail(abandoned, job, "its worker stopped, perhaps for lack of memory")
        shutil.rmtree(_work_folder(job.holder), ignore_errors=True)
    if (finished := Job.objects.filter(state=State.DONE, due__lt=timezone.now() - timedelta(days=1))).exists():
        finished.delete()
    for job in overdue.filter(state=State.QUEUED).order_by("id"):
        if overdue.filter(pk=job.pk, state=State.QUEUED).update(due=_lease_end()):
            _send(job.pk)


def hand_back() -> None:
    """Queue every running job again without counting its attempt. For when the only worker was stopped on purpose."""
    running = Job.objects.filter(state=State.RUNNING)
    for holder in running.values_list("holder", flat=True):
        shutil.rmtree(_work_folder(holder), ignore_errors=True)
    running.update(state=State.QUEUED, holder=None, due=timezone.now(), attempts=F("attempts") - 1)


class Lease:
    def __init__(self, job: Job, holder: uuid.UUID) -> None:
        self.job = job
        self.folder = _work_folder(holder)
        self.held = Job.objects.filter(pk=job.pk, state=State.RUNNING, holder=holder)
        self._progress = (0, "Starting")
        self._lost = False

    def report(self, percent: int, activity: str) -> None:
        """Note progress, for the heartbeat to publish. Stops the work if the job is no longer ours."""
        if self._lost:
            raise Interrupted
        self._progress = (percent, activity)

    @contextmanager
    def fence(self) -> Iterator[None]:
        """Open a transaction that commits only if this worker still holds the job."""
        with transaction.atomic():
            if not self.held.update(due=_lease_end()):
                raise Interrupted
            yield
            self.held.update(due=_lease_end())

    @contextmanager
    def kept_alive(self) -> Iterator[None]:
        finished = threading.Event()
        heartbeat = threading.Thread(target=self._beat, args=(finished,), daemon=True)
        self.folder.mkdir(parents=True)
        heartbeat.start()
        try:
            yield
        finally:
            finished.set()
            heartbeat.join()
            shutil.rmtree(self.folder, ignore_errors=True)

    def _beat(self, finished: threading.Event) -> None:
        published, renewed_at = None, time.monotonic()
        while not finished.wait(_BEAT_SECONDS) and not self._lost:
            progress = self._progress
            if progress == published and time.monotonic() - renewed_at < settings.JOB_LEASE_SECONDS / 4:
                continue
            try:
                self._renew(progress)
                published, renewed_at = progress, time.monotonic()
            except DatabaseError as error:
                logger.warning("The lease on job %s could not be renewed: %s", self.job.pk, error)
                connection.close()
        connection.close()

    def _renew(self, progress: tuple[int, str]) -> None:
        with transaction.atomic():
            self._lost = not self.held.update(due=_lease_end())
            pending = _upload_of(self.job).filter(state__in=(State.QUEUED, State.RUNNING))
            if not self._lost and pending.update(state=State.RUNNING, percent=progress[0], activity=progress[1]):
                announce(self.job.cluster_id, "progress")


def _retry_or_fail(row: QuerySet[Job], job: Job, cause: str) -> None:
    if job.attempts >= settings.JOB_MAX_ATTEMPTS:
        _fail(row, f"It was tried {job.attempts} times. The last attempt ended because of this: {cause}.")
    else:
        row.update(state=State.QUEUED, holder=None, due=timezone.now(), error=cause)


@transaction.atomic
def _fail(row: QuerySet[Job], message: str) -> None:
    if not (job := row.select_for_update().first()):
        return
    row.update(state=State.FAILED, error=message)
    _upload_of(job).update(state=State.FAILED, error=message, activity="")
    announce(job.cluster_id, "evidence")


def _upload_of(job: Job) -> QuerySet[Upload]:
    """The upload whose state follows this job's."""
    return (
        Upload.objects.filter(pk=job.upload_id)
        if job.upload_id and job.kind != Job.Kind.INDEX
        else Upload.objects.none()
    )


def _send(job_id: int) -> None:
    try:
        current_app.send_task(RUN_JOB, args=[job_id])
    except Exception as error:
        logger.warning("Job %s could not be sent to a worker yet: %s", job_id, error)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.JOB_LEASE_SECONDS)


def _work_folder(holder: uuid.UUID | None) -> Path:
    return Path(settings.WORK_DIR, f"job-{holder}")
