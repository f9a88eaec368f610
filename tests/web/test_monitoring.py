import uuid
from datetime import timedelta

from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from ingest.models import Job, WorkerSlot
from tests.builders import AUDIT_STACK


def samples(api):
    families = text_string_to_metric_families(api.get("/metrics").text)
    return {(item.name, *item.labels.values()): item.value for family in families for item in family.samples}


def test_metrics_show_the_queues_age_what_was_read_and_what_failed(api, send, work):
    send({"stack.log": AUDIT_STACK})
    send({"noise.bin": bytes(range(256))})
    Job.objects.update(created=timezone.now() - timedelta(minutes=2))
    waiting = samples(api)
    assert (waiting["planewatch_queue_length", "uploads"], waiting["planewatch_queue_age_seconds", "live"]) == (2, 0)
    assert waiting["planewatch_queue_age_seconds", "uploads"] >= 120
    work()
    done = samples(api)
    names = ("uploads_read", "upload_bytes_read", "job_failures")
    assert [done[(f"planewatch_{name}_total",)] for name in names] == [1, len(AUDIT_STACK), 1]
    assert done["planewatch_queue_age_seconds", "uploads"] == 0


def test_the_site_is_ready_only_while_each_queue_has_a_live_worker(client):
    def answer():
        response = client.get("/readyz")
        return response.status_code, response.json()

    WorkerSlot.objects.create(id=uuid.uuid4(), queues=["uploads"])
    assert answer() == (503, {"database": "ok", "broker": "ok", "worker": "missing"})
    WorkerSlot.objects.create(id=uuid.uuid4(), queues=["live"])
    assert answer()[0] == 200
    WorkerSlot.objects.update(seen=timezone.now() - timedelta(minutes=1))
    assert answer()[0] == 503
