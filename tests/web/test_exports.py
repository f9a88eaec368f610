import json

import pytest
import ryaml
from django.urls import reverse

from dashboard.templatetags.planewatch import SCREENS
from tests.builders import audit_event, json_lines, klog
from tests.framings import EXPORTS, START
from tests.parsers.test_exports import EVENT_TABLE, audit_lines, gke_entry, section

BODY = {"data": {"dsn": "aHVudGVyMg=="}}
ABOUT_A_SECRET = audit_event(objectRef={"resource": "secrets"}, responseObject=BODY)
GKE_SECRET = gke_entry("core/v1/namespaces/shop/secrets/db", request=BODY)
WITH_A_LOG_LINE = [*audit_lines(ABOUT_A_SECRET), (START, klog("09:14:00.000000", "up").rstrip())]
SECRETS = {
    **{name: export(WITH_A_LOG_LINE) for name, export in EXPORTS.items()},
    "indented": json.dumps({"kind": "EventList", "items": [ABOUT_A_SECRET]}, indent=2),
    "insights-download": json.dumps(
        [{"@timestamp": "2024-03-12 09:14:00.000", "@message": message} for message in (ABOUT_A_SECRET, "up")], indent=2
    ),
    "gke-yaml": ryaml.dumps(GKE_SECRET),
    "gke-lines": json_lines(gke_entry(request={"log": "x"}), GKE_SECRET),
}


def test_a_secrets_body_is_shown_from_no_export(ingest, ask):
    upload = ingest(SECRETS)
    assert {file.status for file in upload.files.all()} == {"read"}
    for file in upload.files.all():
        shown = json.dumps(ask(f"uploads/{upload.pk}/files/{file.number}/lines"))
        assert ("aHVudGVyMg" in shown, "[masked]" in shown) == (False, True), file.path
    assert ask("logs", q="up")["count"] > 0
    assert ask("logs", q="aHVudGVyMg")["count"] == 0


@pytest.mark.parametrize(
    ("name", "filters"),
    [
        ("core/v1/namespaces/shop/pods/web/status", {"resource": "pods", "namespace": "shop"}),
        ("core/v1/namespaces/shop/finalize", {"resource": "namespaces"}),
        ("rbac.authorization.k8s.io/v1/clusterroles/view", {"resource": "clusterroles"}),
    ],
)
def test_a_gke_request_keeps_its_fields(name, filters, ingest, ask):
    ingest({"gke.json": json_lines(gke_entry(name))})
    [request] = ask("audit/requests", user="alice@example.com", verb="patch", **filters)["items"]
    assert request["code"] == 403


def test_events_without_a_time_are_listed_and_break_no_screen(ingest, ask, user):
    cluster = ingest({"events.txt": EVENT_TABLE}).cluster
    assert ask("events")["count"] == 2
    assert {user.get(reverse(screen, args=[cluster.pk])).status_code for screen in SCREENS} == {200}
    assert user.get(f"/clusters/{cluster.pk}/figures/events.json").status_code == 200


def test_a_search_of_a_cluster_dump_names_each_lines_pod(ingest, ask):
    parts = [section("etcd", f"etcd-{node}", klog("09:00:00.000000", f"from {node}")) for node in ("m0", "m1")]
    ingest({"logs.txt": "".join(parts)})
    assert [(line["pod"], line["node"]) for line in ask("logs", q="from m")["items"]] in (
        [("etcd-m0", "m0"), ("etcd-m1", "m1")],
        [("etcd-m1", "m1"), ("etcd-m0", "m0")],
    )
