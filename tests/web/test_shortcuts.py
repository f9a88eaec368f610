"""Each way of doing less work must give what the long way gives."""

import json
from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from dashboard.alerts.receiving import held_back, receive_alerts
from dashboard.alerts.storing import store_alerts
from dashboard.models import Alert, Incident
from ingest.intake.uploads import evidence_changed
from ingest.models import AuditRollup, Cluster, DerivedHours, Upload
from ingest.pipeline import first_findings
from ingest.store import slices
from tests.builders import AUDIT_STACK, STAGED_MUST_GATHER, alert, audit_event, json_lines, webhook_warning

CRASH = webhook_warning("09:14:02.100000") + AUDIT_STACK


def requests_in(minute):
    """A steady client, which from the ninth minute floods the server into shedding load."""
    start, count = datetime.fromisoformat("2024-03-12T08:52") + timedelta(minutes=minute), 400 if minute >= 8 else 10
    return [
        audit_event(
            f"{minute}-{n}",
            (start + timedelta(seconds=n * 59 // count)).isoformat(),
            "greedy" if n % 10 else "calm",
            "list",
            429 if minute >= 8 and n % 3 == 0 else 200,
        )
        for n in range(count)
    ]


@pytest.mark.slow
def test_a_stream_queries_only_its_window_and_ends_as_a_whole_match_does(api, work, ingest, settings, monkeypatch):
    settings.STREAM_SEGMENT_BYTES = 1
    windows, query = [], slices.audit_requests
    monkeypatch.setattr(
        slices, "audit_requests", lambda files, among="true": windows.append(among) or query(files, among)
    )
    cluster = ingest({"old-audit.log": json_lines(*requests_in(-600))}).cluster
    # The tenth minute arrives late.
    for minute in (*range(9), 10, 11, 12, 13, 9):
        body = {"kind": "EventList", "apiVersion": "audit.k8s.io/v1", "items": requests_in(minute)}
        assert api.post("/api/v1/streams/audit/m0?cluster=prod", body, "application/json").status_code == 200
        work()
    assert windows[-1] == "received >= '2024-03-12 08:50:00' AND received < '2024-03-12 09:20:00'"

    def stored():
        rollups = AuditRollup.objects.order_by("time", "code").values_list("time", "code", "count", "upload", "line")
        return list(rollups), [finding.detail for finding in cluster.findings.filter(withdrawn=False)]

    rollups, findings = stored()
    assert sum(count for _, _, count, _, _ in rollups) == 9 * 10 + 6 * 400
    assert any("greedy" in finding.headline for finding in findings)
    DerivedHours.objects.all().delete()
    evidence_changed(cluster)
    work()
    assert stored() == (rollups, findings)


@pytest.mark.parametrize(
    ("files", "title", "place"),
    [
        ({"kube-apiserver.log": CRASH}, "audit-annotation race", "kube-apiserver.log:"),
        ({"audit.log": json_lines(*(item for n in range(14) for item in requests_in(n)))}, "client", "audit.log:"),
    ],
    ids=["log", "audit log"],
)
def test_first_findings_show_while_the_rest_is_read(send, work, user, api, monkeypatch, files, title, place):
    monkeypatch.setattr(first_findings, "SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(first_findings, "READING_PER_LOOK", 0)
    upload, seen = send({**files, "last.log": webhook_warning("09:00:00.000000")}), []
    look = first_findings.FirstFindings.look_if_due

    def look_and_visit(self, reader):
        look(self, reader)
        seen.append((user.get(f"/clusters/{upload.cluster_id}/").text, api.get(f"/api/v1/uploads/{upload.pk}").json()))

    monkeypatch.setattr(first_findings.FirstFindings, "look_if_due", look_and_visit)
    work()
    page, status = seen[-1]
    assert "First findings" not in seen[0][0]
    assert "no verdict yet" in page
    assert place in page
    assert status["report"] is None
    assert title in status["first_findings"][0]["title"]
    assert Upload.objects.get().first_findings == []
    assert upload.cluster.findings.filter(pattern=status["first_findings"][0]["pattern"]).exists()


def test_a_fault_in_first_findings_costs_no_evidence(ingest, monkeypatch):
    monkeypatch.setattr(first_findings, "SECONDS_BETWEEN_LOOKS", 0)
    monkeypatch.setattr(first_findings, "match", None)
    upload = ingest({"kube-apiserver.log": CRASH})
    assert (upload.problems.count(), upload.cluster.findings.get().verdict) == (0, "confirmed")


def test_the_fleet_follows_each_change_in_a_fixed_number_of_queries(user, deliver, send, work):
    def page():
        with CaptureQueriesContext(connection) as queries:
            return user.get("/").text, len(queries)

    deliver(alert(pod="a"))
    text, alone = page()
    assert "1 firing alert" in text
    deliver(alert(pod="b"), *(alert(cluster=f"other-{n}") for n in range(20)))
    text, among = page()
    assert ("2 firing alerts" in text, among) == (True, alone)
    assert page()[1] < alone
    send({"bundle.tgz": STAGED_MUST_GATHER.read_bytes()})
    assert "Reading 1 upload" in page()[0]
    work()
    assert "(confirmed)" in page()[0]
    assert "Reading 1 upload" not in page()[0]


def test_an_alert_does_not_join_an_incident_that_was_resolved_since_the_last_one(deliver, api):
    for name in "abc":
        deliver(alert("Custom", pod=name))
    change = {"action": "state", "state": "resolved"}
    api.post(f"/api/v1/incidents/{Incident.objects.get().pk}/changes", change, "application/json")
    deliver(alert("Custom", pod="d"))
    assert [(item.state, item.members.count()) for item in Incident.objects.order_by("id")] == [
        ("resolved", 3),
        ("open", 1),
    ]


def test_a_finding_is_not_buried_by_a_storm_of_other_alerts(deliver, ingest):
    finding = ingest(
        {"kube-apiserver.log": "".join(f"2024-03-12T09:14:03Z {line}\n" for line in CRASH.splitlines())}
    ).findings.get()
    deliver(*(alert("Custom", pod=str(n)) for n in range(600)))
    deliver(alert("KubeAPIDown"))
    assert Alert.objects.get(name="KubeAPIDown").member.incident == finding.member.incident
    assert Incident.objects.count() == 2


def test_deliveries_stored_together_give_what_they_give_apart(deliver):
    def story(cluster):
        return [
            alert(start="2024-03-12T09:15:30Z", cluster=cluster, replica="b"),
            alert(end="2024-03-12T09:30:00Z", cluster=cluster, replica="a"),
            alert(cluster=cluster, replica="a"),
            alert(start="2024-03-12T12:00:00Z", cluster=cluster),
        ]

    for item in story("apart"):
        deliver(item)
    with held_back() as held:
        for item in story("together"):
            receive_alerts(json.dumps({"alerts": [item]}).encode(), None, "")
    assert not Cluster.objects.filter(name="together").exists()
    store_alerts(held)
    apart, together = (
        [(row.starts_at, row.ends_at, row.member.reason) for row in Alert.episodes(cluster).order_by("starts_at")]
        for cluster in Cluster.objects.order_by("name")
    )
    assert together == apart
    assert [bool(end) for _, end, _ in together] == [True, False]


@pytest.mark.parametrize(
    ("query", "users"),
    [
        ({}, [["a_b", 2], ["axb", 1], ["nowhere", 1]]),
        ({"user": "a_*"}, [["a_b", 2]]),
        ({"namespace": "*"}, [["a_b", 2], ["axb", 1], ["nowhere", 1]]),
        ({"namespace": "!*"}, []),
        ({"namespace": "!"}, [["a_b", 2], ["axb", 1]]),
        ({"namespace": "!shop"}, [["nowhere", 1]]),
        ({"namespace": "!s*"}, [["nowhere", 1]]),
        ({"code": "!200"}, [["axb", 1], ["nowhere", 1]]),
        ({"code": "4xx"}, [["axb", 1]]),
    ],
)
def test_a_top_list_counts_a_missing_value_as_empty(ingest, ask, query, users):
    events = [audit_event(1, user="a_b"), audit_event(2, user="a_b"), audit_event(3, user="axb", code=429)]
    ingest({"audit.log": json_lines(*events, audit_event(4, user="nowhere", objectRef={}, responseStatus={}))})
    assert ask("audit/top", by="user", **query) == {"items": users, "count": len(users)}
    assert ask("audit/top", limit=1, offset=1, **query)["items"] == users[1:2]


def test_an_absurd_duration_does_not_stop_the_matching(ingest):
    line = '{"level":"warn","ts":"2024-03-12T09:00:00.0Z","msg":"slow fdatasync","took":"9999999999999h"}\n'
    upload = ingest({"etcd.log": line, "kube-apiserver.log": CRASH})
    assert (upload.state, upload.cluster.occurrences.get().fields["ms"] < 2**63) == ("done", True)
