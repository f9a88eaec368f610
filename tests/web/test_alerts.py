import itertools
import json
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from dashboard.credentials import issue_token
from dashboard.models import Alert, Incident, Member
from ingest.models import Cluster
from tests.builders import alert

HOOK = "/api/v1/hooks/alertmanager"
RECORDED = sorted((Path(__file__).parents[1] / "data/alerts").glob("*.json"))


def episodes(ask):
    return [(item["starts_at"][11:19], item["status"]) for item in reversed(ask("alerts")["items"])]


@pytest.mark.parametrize("order", [RECORDED, RECORDED[::-1], RECORDED * 2], ids=["in order", "reversed", "twice"])
def test_real_deliveries_give_the_same_episodes_however_they_arrive(api, ask, user, order):
    for path in order:
        assert api.post(HOOK, path.read_bytes(), content_type="application/json").status_code == 200
    found = ask("alerts", cluster="prod-east")
    assert (found["count"], {item["status"] for item in found["items"]}) == (4, {"resolved"})
    assert "left out 2 more" in user.get(f"/clusters/{Cluster.objects.get().pk}/alerts/").text


@pytest.mark.parametrize("order", list(itertools.permutations(range(4))))
def test_two_replicas_and_a_flap_give_two_episodes_in_any_order(deliver, ask, order):
    deliveries = [
        alert(start="2024-03-12T09:00:00Z", prometheus_replica="a"),
        alert(start="2024-03-12T09:00:20Z", prometheus_replica="b"),
        alert(start="2024-03-12T10:00:00+01:00", end="2024-03-12T09:01:00.123456789Z", prometheus_replica="a"),
        alert(start="2024-03-12T09:02:00Z"),
    ]
    for index in order:
        deliver(deliveries[index])
    assert episodes(ask) == [("09:00:00", "resolved"), ("09:02:00", "firing")]
    assert set(Member.objects.values_list("alert", flat=True)) == {item["id"] for item in ask("alerts")["items"]}


def test_absence_resolves_nothing_and_silence_makes_it_stale(deliver, ask):
    deliver(alert(pod="a"), alert(pod="b"))
    deliver(alert(pod="a", end="2024-03-12T09:20:00Z"))
    assert [(item["labels"]["pod"], item["stale"]) for item in ask("alerts", status="firing")["items"]] == [
        ("b", False)
    ]
    Alert.objects.update(last_seen=timezone.now() - timedelta(hours=6))
    assert [
        (item["labels"]["pod"], item["status"], item["stale"]) for item in ask("alerts", status="stale")["items"]
    ] == [("b", "firing", True)]


def test_an_alert_that_fires_on_long_after_its_resolution_is_firing(deliver, ask):
    deliver(alert(end="2024-03-12T09:20:00Z"))
    Alert.objects.update(resolution_seen=timezone.now() - timedelta(hours=1))
    deliver(alert())
    assert episodes(ask) == [("09:15:00", "firing")]


def test_grafanas_extra_keys_are_taken(api, ask):
    body = {
        "orgId": 1,
        "state": "alerting",
        "version": "1",
        "alerts": [{**alert(), "values": {"B": 1.5}, "silenceURL": "x", "annotations": None}],
    }
    assert api.post(HOOK, body, content_type="application/json").json() == {"stored": 1}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "truncated"),
        ("{}", "`alerts`"),
        (json.dumps({"alerts": [alert(), alert(start="soon")]}), "alerts[1].startsAt"),
        (json.dumps({"alerts": [{**alert(), "status": "x"}]}), "status"),
    ],
)
def test_a_malformed_body_gets_400_with_the_cause_and_stores_nothing(api, body, cause):
    response = api.post(HOOK, body, content_type="application/json")
    assert (response.status_code, cause in response.json()["detail"], Alert.objects.count()) == (400, True, 0)


def test_a_database_fault_gets_503(api):
    read_only = "PRAGMA query_only" if connection.vendor == "sqlite" else "SET default_transaction_read_only"
    with connection.cursor() as cursor:
        cursor.execute(f"{read_only} = ON")
        try:
            assert api.post(HOOK, {"alerts": [alert()]}, content_type="application/json").status_code == 503
        finally:
            cursor.execute(f"{read_only} = OFF")


def test_the_cluster_is_the_tokens_then_the_labels(deliver, settings):
    settings.CLUSTER_LABEL = "site"
    deliver(alert(site="east"), alert())
    sender = Client(headers={"Authorization": f"Bearer {issue_token('west', Cluster.objects.create(name='west'))}"})
    sender.post(HOOK, {"alerts": [alert(site="east")]}, content_type="application/json")
    assert sorted(Alert.objects.values_list("cluster__name", flat=True)) == ["east", "unlabelled", "west"]
    assert sender.get("/api/v1/alerts?cluster=west").status_code == 401


def test_a_symptom_names_its_candidates_and_their_commands(deliver, ask):
    deliver(alert("ClusterOperatorDegraded", name="kube-apiserver", node="m0; id"))
    [candidate] = [item for item in ask("alerts")["items"][0]["candidates"] if "cert" in item["pattern"]]
    assert (candidate["pattern"], candidate["commands"][0]) == ("static-pod-cert-race", "oc adm must-gather")
    assert "oc debug node/'m0; id' " in candidate["commands"][-1]


def test_a_heartbeat_is_kept_and_opens_no_incident(deliver, ask):
    deliver(alert("Watchdog", severity="none", api_token="abc"))
    assert ask("alerts")["items"][0]["labels"]["api_token"] == "[masked]"
    assert not Incident.objects.exists()


def test_alerts_in_a_bundle_share_the_timeline(ingest, deliver, ask):
    rule = {
        "alerts": [{"labels": {"alertname": "etcdNoLeader"}, "state": "firing", "activeAt": "2024-03-12T09:10:00Z"}]
    }
    ingest({"rules.json": json.dumps({"data": {"groups": [{"rules": [rule]}]}})})
    deliver(alert())
    assert [(item["lane"], item["component"]) for item in ask("timeline")["items"]] == [
        ("Alerts", "etcdNoLeader"),
        ("Alerts", "KubeAPIDown"),
    ]
