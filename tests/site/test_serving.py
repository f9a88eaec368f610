import itertools
import json
import os
import signal
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from dashboard.templatetags.planewatch import SCREENS
from ingest.analysis.offline import analyze
from tests.builders import RECORDED_CRASH, STAGED_MUST_GATHER, webhook_warning
from tests.site.servers import Postgres, Redis, Site, processes, wait_for


def session_cookie(site):
    return {"Cookie": f"planewatch_session={site.session()}"}


def fleet_socket(site, headers, origin=None):
    return connect(
        f"ws://127.0.0.1:{site.port}/ws/fleet", origin=origin or site.url, additional_headers=headers, proxy=None
    )


def status_before_any_body(site, path, length, authorization):
    request = (
        f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: {authorization}\r\nContent-Length: {length}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall(request.encode())
        return int(connection.recv(100).split()[1])


def test_a_body_is_refused_before_it_is_read(site):
    token = site.api.headers["Authorization"]
    assert status_before_any_body(site, "/api/v1/uploads?cluster=x", 1_000_000, "Bearer wrong") == 401
    assert status_before_any_body(site, "/api/v1/uploads?cluster=x", 20_000_001, token) == 413
    assert status_before_any_body(site, "/sign-in/", 10_000_000, "") == 413


def test_a_body_of_no_stated_length_is_cut_off_at_the_limit(site):
    response = site.api.post("/api/v1/uploads?cluster=x", content=(b"x" * 1_000_000 for _ in range(21)))
    assert response.status_code == 413
    assert "PLANEWATCH_MAX_UPLOAD_BYTES" in response.json()["detail"]


def test_a_request_that_a_stop_cuts_off_is_told_to_come_again(tmp_path):
    """Senders take a bare 500 for a fault of the site, and give up."""
    with Site(tmp_path) as site, ExitStack() as connections:
        transfer = site.api.post("/api/v1/transfers", json={"files": [{"name": "a.log", "size": 10}]}).json()["id"]
        stalled = []
        for method, path in (
            ("PUT", f"transfers/{transfer}/files/0?offset=0"),
            ("POST", "transfers"),
            ("POST", "uploads"),
            ("POST", "hooks/alertmanager"),
            ("POST", "streams/audit?cluster=prod"),
        ):
            connection = connections.enter_context(closing(HTTPConnection("127.0.0.1", site.port, timeout=30)))
            headers = {"Authorization": site.api.headers["Authorization"], "Expect": "100-continue"}
            connection.request(method, f"/api/v1/{path}", headers={**headers, "Content-Length": "10"})
            # The site asks for the body once it is waiting for it.
            assert b" 100 " in connection.sock.recv(100, socket.MSG_PEEK)
            stalled.append(connection)
        assert site.stop() == 0
        for connection in stalled:
            response = connection.getresponse()
            assert response.status == 503
            assert "is stopping" in json.load(response)["detail"]
        assert "Traceback" not in site.log.read_text()


def test_a_socket_needs_a_session_and_the_sites_own_origin(site):
    cookie = session_cookie(site)
    for headers, origin in (({}, None), (cookie, "http://127.0.0.1:1")):
        with pytest.raises(InvalidStatus, match="403"):
            fleet_socket(site, headers, origin)
    with fleet_socket(site, cookie) as changes:
        assert "hello" in changes.recv(30)


def test_a_killed_worker_loses_nothing_and_ctrl_c_stops_everything(tmp_path):
    log = "".join(webhook_warning(f"09:00:00.{n:06}") for n in range(60_000))
    with Site(tmp_path, PLANEWATCH_JOB_LEASE_SECONDS="3") as site:
        upload_id = site.send("prod", {"api.log": log.encode()})
        wait_for(lambda: site.status(upload_id)["state"] != "queued", "the worker to begin")
        for pid in site.worker_processes():
            os.kill(pid, signal.SIGKILL)
        assert site.result(upload_id)["report"]["counts"]["webhook_timeouts"] == 60_000
        wait_for(lambda: len(site.worker_processes()) > 3, "both workers and their pools")
        started = set(site.worker_processes())
        assert site.stop(signal.SIGINT) == 0
        wait_for(lambda: started.isdisjoint(pid for pid, _, _ in processes()), "the worker to end")
        assert "Traceback" not in site.log.read_text()


def test_a_binding_file_that_an_earlier_release_left_empty_stops_nothing(tmp_path):
    (control := tmp_path / "data/queue/control").mkdir(parents=True)
    (control / "celery.exchange").touch()
    with Site(tmp_path) as site:
        assert site.ingest("prod", {"api.log": webhook_warning("09:00:00.000000").encode()})["state"] == "done"


def test_postgresql_and_redis_give_the_same_reports_and_push_changes(tmp_path, catalog):
    with (
        Postgres() as database,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=database.url, REDIS_URL=redis.url) as site,
    ):
        cookie = session_cookie(site)
        with fleet_socket(site, cookie) as changes:
            changes.recv(30)
            for path in (RECORDED_CRASH, STAGED_MUST_GATHER):
                report = site.ingest(path.name, {path.name: path.read_bytes()})["report"]
                assert report == analyze([path], catalog.patterns).report
            # The web process announces each upload once, so the rest came from the worker.
            assert len([changes.recv(30) for _ in range(5)]) == 5
        assert "audit-annotation race" in httpx.get(f"{site.url}/clusters/1/", headers=cookie, trust_env=False).text
        for cluster, screen in itertools.product((1, 2), SCREENS):
            url = f"{site.url}/clusters/{cluster}/{screen}/".replace("overview/", "")
            assert httpx.get(url, headers=cookie, trust_env=False, timeout=60).status_code == 200, url
        assert "41 → 42" in httpx.get(f"{site.url}/clusters/2/", headers=cookie, trust_env=False).text
    assert not list((tmp_path / "data").glob("*.sqlite3"))
    assert not (tmp_path / "data/queue").exists()
