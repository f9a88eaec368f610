import json
import os
import re
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

from tests.builders import alert, audit_event
from tests.operations.deployment import ROOT, SERVICES, Team
from tests.site.servers import descendants, require, wait_for

SECRETS = {
    "POSTGRES_PASSWORD": "p",
    "PLANEWATCH_SECRET_KEY": "k",
    "PLANEWATCH_SITE_URL": "https://planewatch.example.com",
}


def compose_config(**environment):
    command = [require("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(
        command, cwd=ROOT, env={"PATH": os.environ["PATH"], **environment}, capture_output=True, text=True
    )


def test_the_compose_file_is_valid_and_has_no_secret_of_its_own():
    services = json.loads(compose_config(**SECRETS).stdout)["services"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["migrate"]
    for name in SECRETS:
        refusal = compose_config(**{**SECRETS, name: ""})
        assert (refusal.returncode > 0, name in refusal.stderr) == (True, True)
    assert re.findall(r"^USER (\d+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["10001"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    settings = {"PLANEWATCH_LOG_FORMAT": "json", "PLANEWATCH_LOG_LEVEL": "INFO", "PLANEWATCH_SHARE_BYTES": "100000"}
    with Team(tmp_path_factory.mktemp("team"), **settings) as running:
        yield running


def metric(site, name, **labels):
    families = text_string_to_metric_families(site.api.get("/metrics").text)
    return next(
        item.value for family in families for item in family.samples if (item.name, item.labels) == (name, labels)
    )


def test_each_health_check_passes_while_its_service_runs(site):
    def check(service, host):
        command = site.local(SERVICES[service]["healthcheck"]["test"][1:])
        return subprocess.run(
            command, env={**site.environment_of(host), "no_proxy": "*"}, capture_output=True
        ).returncode

    for name in ("web", "worker", "live-worker", "scheduler"):
        wait_for(lambda name=name: check(name, name) == 0, f"the health check of {name}")
    assert check("worker", "a-host-with-no-worker") == 1


def test_workers_on_two_hosts_share_one_upload(site, evidence, undisturbed):
    site.end("worker")
    wait_for(lambda: metric(site, "planewatch_worker_slots", queue="uploads") == 0, "the worker to leave")
    assert site.readiness().json()["worker"] == "missing"
    hosts = [site.launch("worker", name, "--concurrency=1") for name in ("worker", "second-worker")]
    wait_for(lambda: metric(site, "planewatch_worker_slots", queue="uploads") == 2, "both workers")
    with Redis.from_url(site.redis.url) as broker:
        wait_for(lambda: broker.info()["blocked_clients"] >= 3, "them and the live worker to listen")
    status = site.ingest("shared", evidence)
    assert status["report"] == undisturbed
    records = [json.loads(line) for line in site.logs().splitlines()]
    readers = {item["process"] for item in records if (item.get("kind"), item.get("upload")) == ("read", status["id"])}
    assert readers == {pid for host in hosts for pid in descendants(host.pid)}
    site.end("second-worker")


def test_alerts_and_streams_go_on_while_uploads_wait_and_a_stopped_worker_hands_its_job_back(
    site, evidence, undisturbed
):
    upload_id = site.send("waiting", evidence)
    wait_for(lambda: site.status(upload_id)["state"] == "running", "the worker to begin")
    assert site.end("worker") == 0
    site.api.post("/api/v1/hooks/alertmanager", json={"alerts": [alert(cluster="live")]})
    site.api.post("/api/v1/streams/audit?cluster=live", json={"kind": "EventList", "items": [audit_event()]})
    wait_for(lambda: site.api.get("/api/v1/audit/requests?cluster=live").json()["count"] == 1, "the stream")
    assert site.api.get("/api/v1/alerts?cluster=live").json()["count"] == 1
    assert site.status(upload_id)["state"] == "running"
    site.launch("worker")
    assert site.result(upload_id)["report"] == undisturbed
    assert metric(site, "planewatch_job_retries_total") == 0


def test_on_sigterm_the_site_finishes_the_upload_in_progress_and_everything_exits_cleanly(site):
    first = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.log"\r\n\r\nfirst\n'
    rest = b"second\n\r\n--b--\r\n"

    def body():
        yield first
        site.readiness()
        site.running["web"].terminate()
        wait_for(lambda: "Waiting for connections to close" in site.logs(), "the site to begin stopping")
        yield rest

    headers = {"Content-Type": "multipart/form-data; boundary=b", "Content-Length": str(len(first + rest))}
    assert site.api.post("/api/v1/uploads?cluster=late", content=body(), headers=headers).status_code == 202
    assert site.running["web"].wait(60) == 0
    assert set(site.stop().values()) == {0}
