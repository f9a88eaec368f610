import threading
import uuid
from datetime import timedelta

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone

from ingest import jobs
from ingest.ingesting import ingest_upload
from ingest.models import Job, SourceFile
from tests.builders import AUDIT_STACK


@pytest.fixture
def job(send):
    return send({"stack.log": AUDIT_STACK}).jobs.get()


def abandon(job, attempts=1):
    """Leave the row as a killed worker does."""
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state="running", holder=uuid.uuid4(), due=past, attempts=attempts)


def test_of_several_workers_one_does_the_job(job):
    done = []

    def worker():
        jobs.run(job.pk, done.append)
        connection.close()

    workers = [threading.Thread(target=worker) for _ in range(4)]
    for thread in workers:
        thread.start()
    for thread in workers:
        thread.join()
    assert len(done) == 1


def test_an_abandoned_job_is_queued_and_sent_again(job, work):
    queue = settings.DATA_DIR / "queue"
    sent = len(list(queue.glob("*.msg")))
    abandon(job)
    jobs.sweep()
    jobs.sweep()
    assert len(list(queue.glob("*.msg"))) == sent + 1
    work()
    assert job.cluster.uploads.get().state == "done"


def test_a_job_that_keeps_killing_its_worker_fails_with_a_message(job):
    abandon(job, attempts=settings.JOB_MAX_ATTEMPTS)
    jobs.sweep()
    upload = job.cluster.uploads.get()
    assert upload.state == "failed"
    assert "tried 3 times" in upload.error


def test_a_job_that_raises_is_retried_up_to_the_cap(job):
    tries = []

    def broken(lease):
        tries.append(lease)
        raise OSError("No space left on device")

    for _ in range(5):
        jobs.run(job.pk, broken)
    assert len(tries) == settings.JOB_MAX_ATTEMPTS
    assert "No space left on device" in job.cluster.uploads.get().error


def test_a_worker_that_lost_its_lease_writes_nothing(job):
    def overtaken(lease):
        abandon(job)
        ingest_upload(lease)

    jobs.run(job.pk, overtaken)
    assert not SourceFile.objects.exists()
    assert Job.objects.get().state == "running"


def test_the_heartbeat_keeps_a_slow_job_from_being_swept(job, settings):
    settings.JOB_LEASE_SECONDS = 1

    def slow(lease):
        first_due = Job.objects.get().due
        while timezone.now() < first_due or Job.objects.get().due < timezone.now() + timedelta(seconds=0.5):
            assert timezone.now() < first_due + timedelta(seconds=30)
            threading.Event().wait(0.05)
        jobs.sweep()

    jobs.run(job.pk, slow)
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 1)]
