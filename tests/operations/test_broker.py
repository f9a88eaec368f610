"""Redis fails at the moments that are worst for a worker."""

import os
import signal

import psycopg
import redis

from tests.builders import AUDIT_STACK, audit_event
from tests.operations.deployment import QUICK_TO_RECOVER, Team
from tests.site.servers import wait_for

LOG = {"stack.log": AUDIT_STACK.encode()}


def test_a_worker_that_had_its_hands_full_while_redis_was_down_takes_jobs_again(tmp_path):
    """A full worker does not poll, so the outage reaches it only through its acknowledgements."""
    with Team(tmp_path, **QUICK_TO_RECOVER) as site:
        for name in ("worker", "live-worker", "scheduler"):
            site.end(name)
        site.launch("worker", None, "--concurrency=1")
        with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
            database.execute("SELECT pg_advisory_lock(1)")
            database.execute("""
                CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';
                CREATE TRIGGER hold BEFORE UPDATE ON ingest_job FOR EACH ROW EXECUTE FUNCTION hold()
            """)
            begun, prefetched = site.send("begun", LOG), site.send("prefetched", LOG)
            with redis.from_url(site.redis.url) as broker:
                wait_for(lambda: not broker.llen("celery"), "the worker to take both")
            site.redis.stop()
        assert site.result(begun)["state"] == "done"
        wait_for(lambda: "celery.worker." in site.logs(), "the worker to meet the outage")
        site.redis.start()
        site.launch("scheduler")
        assert site.ingest("later", LOG)["state"] == "done"
        assert site.result(prefetched)["state"] == "done"


def test_everything_is_accepted_while_redis_takes_connections_and_answers_nothing(tmp_path):
    with Team(tmp_path, **QUICK_TO_RECOVER) as site, redis.from_url(site.redis.url) as broker:
        pid = broker.info()["process_id"]
        os.kill(pid, signal.SIGSTOP)
        try:
            upload_id = site.send("prod", LOG)
            batch = {"kind": "EventList", "items": [audit_event()]}
            assert site.api.post("/api/v1/streams/audit?cluster=streamed", json=batch).status_code == 200
            assert site.readiness().json()["broker"] == "failing"
        finally:
            os.kill(pid, signal.SIGCONT)
        assert site.result(upload_id)["state"] == "done"
        wait_for(lambda: site.api.get("/api/v1/audit/requests?cluster=streamed").json()["count"] == 1, "the stream")
