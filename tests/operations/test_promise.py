"""What got a 2xx is never lost and never counted twice, whatever fails."""

import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psycopg
import pytest
from websockets.sync.client import connect

from tests.builders import AUDIT_STACK, alert, audit_event
from tests.operations.deployment import QUICK_TO_RECOVER, Embedded, Team, kill
from tests.site.servers import require, unavailable, wait_for

MODES = {"embedded": Embedded, "team": Team}


@pytest.fixture(scope="module", params=MODES)
def site(request, tmp_path_factory):
    with MODES[request.param](tmp_path_factory.mktemp("site"), **QUICK_TO_RECOVER) as running:
        yield running


def post_alert(site, cluster, name):
    return site.api.post("/api/v1/hooks/alertmanager", json={"alerts": [alert(name, cluster=cluster)]})


def count(site, route, cluster):
    return site.api.get(f"/api/v1/{route}", params={"cluster": cluster}).json()["count"]


def until_accepted(send):
    """As a sender does: an error is the signal to try again."""

    def attempt():
        with suppress(httpx.TransportError):
            return send().is_success

    wait_for(attempt, "a delivery to be accepted")


@pytest.mark.parametrize("victim", ["workers", "web"])
def test_a_kill_at_any_point_of_an_ingest_leaves_the_report_of_an_undisturbed_run(site, victim, evidence, undisturbed):
    began = time.monotonic()
    assert site.ingest(f"calm-{victim}", evidence)["report"] == undisturbed
    usual = time.monotonic() - began
    for third in range(3):
        delay = usual * random.uniform(third, third + 1) / 3
        upload_id = site.send(cluster := f"killed-{victim}-{third}", evidence)
        time.sleep(delay)
        getattr(site, f"kill_{victim}")()
        until_accepted(lambda: site.api.get("/healthz"))
        assert site.result(upload_id)["report"] == undisturbed, f"killed after {delay:.2f} s"
        assert count(site, "audit/requests", cluster) == undisturbed["counts"]["audit_requests"]


def test_a_kill_while_the_log_index_is_built_in_pieces_loses_no_line(tmp_path, evidence):
    with Team(tmp_path, **QUICK_TO_RECOVER) as site:
        with psycopg.connect(site.environment["DATABASE_URL"], autocommit=True) as database:
            # It holds a piece's job at its very end, where the piece is stored but not yet recorded.
            database.execute("SELECT pg_advisory_lock(1)")
            database.execute("""
                CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
                CREATE TRIGGER hold BEFORE UPDATE ON ingest_indexpiece FOR EACH ROW EXECUTE FUNCTION hold()
            """)
            site.ingest("prod", {"api.log.gz": evidence["api.log.gz"]})
            wait_for(
                lambda: database.execute("SELECT 1 FROM pg_locks WHERE NOT granted AND objid = 1").fetchone(), "a piece"
            )
            site.kill_workers()
        site.wait_until_indexed("prod")
        assert site.api.get("/api/v1/logs?cluster=prod&q=failed calling webhook").json()["count"] == 20_000


def test_streamed_batches_count_once_though_everything_is_killed_meanwhile(site):
    for number in range(60):
        batch = {"kind": "EventList", "items": [audit_event(f"{number}-{n}") for n in range(50)]}
        for _ in range(1 + number % 2):
            until_accepted(lambda body=batch: site.api.post("/api/v1/streams/audit?cluster=streamed", json=body))
        if number in (20, 40):
            kill(site.worker_processes()) if number == 20 else site.kill_web()
    wait_for(lambda: count(site, "audit/requests", "streamed") == 3000, "every request")


def test_a_file_that_kills_its_worker_fails_with_a_message_and_the_queue_moves_on(site, evidence):
    """The kernel's out-of-memory killer is played by the test, which ends any pool process that opens the file."""
    poison = site.send("poison", {"poison.log": (AUDIT_STACK + "x" * 200 + "\n").encode() * 20_000})
    healthy = site.send("healthy", {"stack.log": AUDIT_STACK.encode()})

    def has_it_open(pid):
        with suppress(OSError):
            return any(f"{poison}/original" in os.readlink(entry.path) for entry in os.scandir(f"/proc/{pid}/fd"))  # noqa: PTH115

    def has_failed():
        pool = site.worker_processes()
        for _ in range(50):
            kill(filter(has_it_open, pool))
            time.sleep(0.01)
        return site.status(poison)["state"] == "failed"

    wait_for(has_failed, "the upload to fail")
    assert "tried 3 times" in site.status(poison)["error"]
    assert "its worker stopped" in site.status(poison)["error"]
    assert site.result(healthy)["report"]["counts"]["crashes"] == 1


def test_eight_uploads_at_once_during_an_alert_storm_are_all_counted_once(site, evidence, undisturbed):
    clusters = ["storm"] * 5 + ["storm-1", "storm-2", "storm-3"]
    with ThreadPoolExecutor(24) as pool:
        sent = [pool.submit(site.send, cluster, evidence) for cluster in clusters]
        answers = list(pool.map(lambda n: post_alert(site, "storm", f"Alert{n % 150}").status_code, range(300)))
    assert set(answers) == {200}
    assert [site.result(upload.result())["report"]["counts"] for upload in sent] == [undisturbed["counts"]] * 8
    assert count(site, "alerts", "storm") == 150
    for cluster in set(clusters):
        assert count(site, "audit/requests", cluster) == undisturbed["counts"]["audit_requests"]
        groups = site.api.get("/api/v1/crashes", params={"cluster": cluster}).json()["groups"]["items"]
        assert sum(group["count"] for group in groups) == undisturbed["counts"]["crashes"]
    assert "locked" not in site.logs()
    if url := site.environment.get("DATABASE_URL"):
        for cluster in set(clusters):
            site.wait_until_indexed(cluster)
        with psycopg.connect(url) as database:
            assert database.execute("SELECT sum(deadlocks) FROM pg_stat_database").fetchone() == (0,)


def test_redis_and_postgresql_can_each_be_restarted_in_the_middle_of_an_ingest(tmp_path, evidence, undisturbed):
    with Team(tmp_path, **QUICK_TO_RECOVER) as site:
        cookie = {"Cookie": f"planewatch_session={site.session()}"}
        with connect(
            f"ws://127.0.0.1:{site.port}/ws/fleet", origin=site.url, additional_headers=cookie, proxy=None
        ) as changes:
            before = site.send("before-redis", evidence)
            site.redis.stop()
            meanwhile = site.send("without-redis", evidence)
            assert post_alert(site, "without-redis", "Down").status_code == 200
            assert site.readiness().json()["broker"] == "failing"
            site.redis.start()
            assert [site.result(upload)["report"] for upload in (before, meanwhile)] == [undisturbed] * 2
            with suppress(TimeoutError):
                while changes.recv(2):
                    pass
            post_alert(site, "without-redis", "Back")
            assert "evidence" in changes.recv(30)

        upload_id = site.send("before-postgres", evidence)
        wait_for(lambda: site.status(upload_id)["state"] != "queued", "the worker to begin")
        site.postgres.stop()
        refusals = [post_alert(site, "x", "Down"), site.api.get("/api/v1/clusters"), site.api.get("/", headers=cookie)]
        assert [(item.status_code, "database is not available" in item.text) for item in refusals] == [(503, True)] * 3
        assert site.readiness().json()["database"] == "failing"
        site.postgres.start()
        site.wait_until_ready()
        until_accepted(lambda: site.api.get("/api/v1/clusters"))
        assert site.result(upload_id)["report"] == undisturbed


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    if subprocess.run(
        [require("mount"), "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], capture_output=True
    ).returncode:
        unavailable("a small file system cannot be mounted")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("ab", buffering=0) as ballast:
        for _ in range(300):
            ballast.write(bytes(1024**2))


@pytest.mark.parametrize("mode", MODES)
def test_a_full_disk_refuses_clearly_and_work_goes_on_once_there_is_room(mode, small_disk, evidence, undisturbed):
    with MODES[mode](small_disk.parent, PLANEWATCH_MIN_FREE_DISK_BYTES="1000000", **QUICK_TO_RECOVER) as site:
        with site.workers_paused():
            upload_id = site.send("prod", evidence)
            fill(small_disk)
            refusal = site.api.post("/api/v1/uploads?cluster=prod", files={"file": ("a.log", b"x" * 5_000_000)})
        assert (refusal.status_code, "disk" in refusal.json()["detail"]) == (507, True)
        # A job says so, or with SQLite the scheduler, if not even a claim can be written.
        wait_for(lambda: "disk is full" in site.logs(), "the site to meet the full disk")
        # Longer than all the attempts that a faulty job gets.
        time.sleep(4 * float(QUICK_TO_RECOVER["PLANEWATCH_JOB_LEASE_SECONDS"]))
        assert site.status(upload_id)["state"] in ("queued", "running")
        (small_disk / "ballast").unlink()
        assert site.result(upload_id)["report"] == undisturbed
        assert post_alert(site, "prod", "Back").status_code == 200


def test_a_worker_that_starts_on_a_full_disk_waits_for_room(small_disk):
    with Embedded(small_disk.parent, PLANEWATCH_MIN_FREE_DISK_BYTES="1000000", **QUICK_TO_RECOVER) as site:
        wait_for(lambda: site.api.get("/readyz").is_success, "the workers")
        fill(small_disk)
        site.kill_workers()
        wait_for(lambda: site.logs().count("The worker waits, because the disk is full") == 2, "both workers to wait")
        (small_disk / "ballast").unlink()
        assert site.ingest("prod", {"stack.log": AUDIT_STACK.encode()})["state"] == "done"
        assert site.logs().count("Starting another") == 2


def test_a_locked_cluster_holds_up_only_its_own_alerts(tmp_path):
    with MODES["team"](tmp_path) as site, ThreadPoolExecutor(1) as sender:
        post_alert(site, "busy", "First")
        with psycopg.connect(site.environment["DATABASE_URL"]) as holder:
            holder.execute("UPDATE ingest_cluster SET evidence_version = evidence_version WHERE name = 'busy'")
            waiting = sender.submit(post_alert, site, "busy", "Second")
            assert [post_alert(site, "free", f"Alert{n}").status_code for n in range(20)] == [200] * 20
            assert not waiting.done()
        assert waiting.result().status_code == 200
        assert site.api.get("/api/v1/alerts?cluster=busy").json()["count"] == 2
