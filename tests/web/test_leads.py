"""Leads on the example clusters with their patterns switched off, and on invented failures that share no word with them."""

import html
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import dashboard.leads
from dashboard.leads import shapes
from ingest.intake.demo import EXAMPLES, SAMPLES
from ingest.models import CapturedAlert, Job
from ingest.tasks import run_job
from tests.builders import alert, audit_event, event, json_lines, pod, tar_of, yaml_list

FOUNDING = [
    "apiserver-audit-race",
    "node-authorizer-cold-start",
    "static-pod-cert-race",
    "cilium-identity-leak",
    "statefulset-map-race",
]
NINE = datetime(2024, 3, 12, 9, tzinfo=UTC)
WINDOW = {"start": "2024-03-12 09:55:00", "end": "2024-03-12 10:00:00"}
PANIC = "panic: ledger is out of balance\n\ngoroutine 7 [running]:\nexample.com/ledger/books.Close(0x1)\n\t/src/books.go:12 +0x1d\n"


def at(seconds):
    return NINE + timedelta(seconds=seconds)


def said(message, seconds, level="I"):
    """One line at each of these seconds after nine, with `{n}` numbered."""
    return [
        (
            second,
            f"{at(second):%Y-%m-%dT%H:%M:%S.%fZ} {level}{at(second):%m%d %H:%M:%S.%f}       1 app.go:10] {message.replace('{n}', str(n))}\n",
        )
        for n, second in enumerate(seconds)
    ]


def log(*runs):
    return "".join(text for _, text in sorted(line for run in runs for line in run))


ROUTINE = said("Reconciled shelf {n} in 12ms", range(0, 3601, 5))


def on_nodes(logs, *pods):
    files = {f"namespaces/shop/pods/web-{node}/app/app/logs/current.log": text for node, text in logs.items()}
    listed = {item["metadata"]["name"]: item for item in (*(pod(f"web-{node}", node=node) for node in logs), *pods)}
    return {"bundle.tar": tar_of({**files, "namespaces/shop/core/pods.yaml": yaml_list(*listed.values())})}


def looping(node, ended="2024-03-12T10:00:00Z"):
    item = pod(f"web-{node}", node=node, restarts=9, waiting="CrashLoopBackOff")
    item["status"]["containerStatuses"][0]["lastState"]["terminated"]["finishedAt"] = ended
    return item


def titles(answer):
    return [lead["title"] for lead in answer["items"]]


def why(lead):
    return " ".join(reason["text"] for reason in lead["reasons"])


def gaps(answer):
    return {gap["code"] for gap in answer["not_compared"]}


def rank_of(answer, *words):
    cited = [" ".join(item["text"] for item in lead["evidence"]) for lead in answer["items"]]
    return next(rank for rank, text in enumerate(cited, 1) if all(word in text for word in words))


def follow(client, page, label):
    return client.get(html.unescape(re.search(rf'href="([^"]+)">{label}', client.get(page).text)[1]))


@pytest.fixture
def example(ingest, settings):
    settings.DISABLED_PATTERNS = FOUNDING

    def load(name):
        file = EXAMPLES[name][0]
        cluster = ingest({file: (SAMPLES / file).read_bytes()}).cluster
        assert not cluster.findings.filter(pattern__in=FOUNDING).exists()
        return cluster

    return load


def test_webhook_timeouts_lead_before_the_audit_crash(example, ask, user):
    cluster = example("example-audit-crash")
    answer = ask("leads", crash=cluster.crashes.get().fingerprint)
    assert rank_of(answer, "failed calling webhook", "context deadline exceeded") <= 5
    assert not [title for title in titles(answer) if "goroutine" in title or "fatal error" in title]
    assert ask("leads")["items"] == answer["items"]
    assert "failed calling webhook" in follow(user, f"/clusters/{cluster.pk}/crashes/", "Leads: what").text


def test_node_denials_lead_after_the_restart(example, ask, user):
    cluster = example("example-cold-restart")
    restart = cluster.occurrences.filter(kind="apiserver.start").latest("time").time
    for before, after in ((1, 3), (10, 10), (20, 120), (120, 120)):
        dragged = {"start": restart - timedelta(seconds=before), "end": restart + timedelta(seconds=after)}
        assert rank_of(ask("leads", **dragged), "NODE DENY") <= 5
    assert rank_of(ask("leads"), "NODE DENY") <= 5
    assert "NODE DENY" in follow(user, f"/clusters/{cluster.pk}/", "Look for leads").text


def test_the_certificate_error_leads_on_the_one_failing_node(example, ask, user):
    cluster = example("example-cert-race")
    answer = ask("leads", container="openshift-kube-apiserver/kube-apiserver-master-1.east.example.com/kube-apiserver")
    rank = rank_of(answer, "failed to load SNI cert and key")
    assert rank <= 5
    assert "absent on 2 healthy peers" in why(answer["items"][rank - 1])
    assert rank_of(answer, "new revision 42") <= 5
    assert "failed to load SNI cert" in follow(user, f"/clusters/{cluster.pk}/crashes/", "Leads: what").text


def test_the_ranking_names_none_of_those_messages():
    source = "".join(path.read_text() for path in Path(dashboard.leads.__file__).parent.glob("*.py")).lower()
    assert re.findall(r"calling webhook|deadline|timeout|\bdeny|denied|\bsni\b|cert", source) == []


def test_new_and_more_frequent_lines_lead_and_usual_ones_do_not(ingest, ask, api):
    text = log(
        ROUTINE,
        said("Mirror {n} is lagging", range(0, 3600, 2), "E"),
        said("Nightly sweep took item {n}", [*(600 + n / 10 for n in range(80)), *(3400 + n / 10 for n in range(80))]),
        said("Queue {n} was throttled", [*range(0, 3300, 100), *range(3300, 3600, 3)]),
        said("Turbine {n} hums oddly", range(3500, 3540)),
    )
    ingest({"app.log": text})
    answer = ask("leads", **WINDOW)
    assert titles(answer) == ["Queue <*> was throttled", "Turbine <*> hums oddly"]
    throttled, turbine = answer["items"]
    assert "33 times as frequent: 100 lines" in why(throttled)
    assert "New: 40 lines" in why(turbine)
    assert turbine["score"] == pytest.approx(sum(reason["points"] for reason in turbine["reasons"]))
    cited = [(item["text"], text.splitlines()[item["line"] - 1]) for item in turbine["evidence"]]
    assert [shown.partition("] ")[2] for shown, true in cited if shown == true] == [
        "Turbine 0 hums oddly",
        "Turbine 39 hums oddly",
    ]


def test_names_without_digits_merge_into_one_template(ingest, ask):
    runs = [said(f"Could not water the {plant} in the east bed today", [3500]) for plant in ("fern", "ivy", "moss")]
    ingest({"app.log": log(ROUTINE, *runs)})
    [lead] = ask("leads", **WINDOW)["items"]
    assert (lead["title"], lead["count"]) == ("Could not water the <*> in the east bed today", 3)


def test_overlapping_uploads_count_once(ingest, ask):
    for name in ("app.log", "again.log"):
        ingest({name: log(ROUTINE, said("Turbine {n} hums oddly", range(3500, 3540)))})
    assert [lead["count"] for lead in ask("leads", **WINDOW)["items"]] == [40]


def test_a_line_on_failing_nodes_alone_leads_though_it_is_not_new(ingest, ask):
    shared, odd = said("Cache is cold", range(0, 3600, 7), "E"), said("Compass points south", range(0, 3500, 60))
    logs = {"a": log(ROUTINE, shared, odd), "b": log(ROUTINE, shared), "c": log(ROUTINE, shared, odd)}
    ingest(on_nodes(logs, looping("a"), looping("c")))
    answer = ask("leads", container="shop/web-a/app")
    assert answer["logs"]["peers"] == ["b"]
    reasons = why(answer["items"][titles(answer).index("Compass points south")])
    assert "On a, and absent on 1 healthy peer: b." in reasons
    assert "times, on 2 nodes." in reasons
    assert not [lead for lead in answer["items"] if "Compass" not in lead["title"] and "absent" in why(lead)]


def test_what_peers_printed_when_they_started_is_no_lead(ingest, ask):
    steps = [f"Loading the {word} module" for word in ("alpha", "beta")] + [
        "Listening",
        "Flags are read",
        "All set to go",
    ]
    failing = log(*(said(step, [3590 + n / 10]) for n, step in enumerate(steps * 2)))
    failing += log(
        said("Kettle has no water", [3595]), *(said(step, [3596 + n / 10]) for n, step in enumerate(steps * 2))
    )
    healthy = log(*(said(step, [-90_000 + n]) for n, step in enumerate(steps * 4)), ROUTINE)
    ingest(on_nodes({"a": failing, "b": healthy}, looping("a")))
    first, *others = ask("leads", container="shop/web-a/app")["items"]
    assert first["title"] == "Kettle has no water"
    assert not [lead for lead in others if "New" in why(lead) or "absent" in why(lead)]


def test_the_last_words_of_a_repeating_crash_lead_though_the_baseline_has_them(ingest, ask):
    runs = [
        log(said("Opening the books", [start]), said("Abacus jammed", [start + 50], "E")) + PANIC
        for start in (0, 900, 1800)
    ]
    ingest({"app.log": "".join(runs)})
    lead = ask("leads")["items"][0]
    assert lead["title"] == "Abacus jammed"
    assert "last lines before the process ended" in why(lead)


def requests(user, seconds, **extra):
    return [audit_event(f"{user}{second}", f"{at(second):%Y-%m-%dT%H:%M:%S.%f}", user, **extra) for second in seconds]


def test_a_client_that_jumped_and_a_write_to_configuration_lead(ingest, ask):
    def config(name):
        return {"verb": "update", "objectRef": {"resource": "configmaps", "namespace": "shop", "name": name}}

    records = [
        *requests("steady", range(0, 3600, 2)),
        *requests("greedy", [*range(0, 3300, 60), *range(3300, 3600)], verb="list"),
        *requests("deployer", [3200], **config("prices")),
        *requests("refused", [3210], code=403, **config("prices")),
        *requests("elector", range(0, 3600, 100), **config("lock")),
    ]
    ingest({"audit.log": json_lines(*records)})
    answer = ask("leads", **WINDOW)
    assert titles(answer) == ["greedy, mostly list pods", "deployer: update configmaps shop/prices"]
    assert "60 times as frequent" in why(answer["items"][0])
    assert '"username":"deployer"' in answer["items"][1]["evidence"][0]["text"]
    assert "no_logs" in gaps(answer)


def test_an_operators_change_leads_only_if_it_came_before(ingest, ask):
    changes = [
        event(uid, reason=reason, message=uid, lastTimestamp=f"2024-03-{when}:00Z")
        for uid, reason, when in (
            ("recent", "ConfigMapUpdated", "12T09:50"),
            ("later", "SecretUpdated", "12T10:30"),
            ("old", "DeploymentUpdated", "11T09:50"),
            ("unrelated", "BackOff", "12T09:56"),
        )
    ]
    ingest({"events.yaml": yaml_list(*changes)})
    assert titles(ask("leads", **WINDOW)) == ["ConfigMapUpdated in shop: recent"]


def test_an_alert_gives_the_time_and_the_node(ingest, deliver, ask, user):
    upload = ingest(on_nodes({"a": log(ROUTINE, said("Turbine hums", [3200])), "b": log(ROUTINE)}))
    deliver(alert("WebIsSlow", "2024-03-12T09:58:00Z", namespace="shop", pod="web-a"))
    answer = ask("leads", alert=upload.cluster.alerts.get().pk)
    assert (answer["focus"]["node"], titles(answer)) == ("a", ["Turbine hums"])
    assert "Turbine hums" in follow(user, f"/clusters/{upload.cluster_id}/alerts/", "Leads: what").text
    upload.cluster.alerts.all().delete()
    fields = {"name": "Captured", "state": "firing", "labels": {"node": "a"}, "since": at(3480), "key": 'a/b&c="d"'}
    CapturedAlert.objects.create(upload=upload, file=0, line=1, is_current=True, **fields)
    assert "Turbine hums" in follow(user, f"/clusters/{upload.cluster_id}/alerts/", "Leads: what").text


def test_another_clusters_alert_or_crash_is_not_found(ingest, deliver, api):
    ingest({"app.log": log(ROUTINE)})
    other = ingest({"app.log": log(ROUTINE) + PANIC}, "other").cluster
    deliver(alert(cluster="other"))
    for subject in ({"alert": other.alerts.get().pk}, {"crash": other.crashes.get().fingerprint}):
        assert api.get("/api/v1/leads", {"cluster": "prod", **subject}).status_code == 404


def test_it_says_what_could_not_be_compared(send, work, ask, user):
    upload = send({"app.log": log(said("Kettle has no water", [3500], "E"), said("Hello there", [3501]))})
    assert gaps(ask("leads")) == {"no_focus"}
    run_job(Job.objects.get().pk)
    assert "index_pending" in gaps(ask("leads", **WINDOW))
    assert "still being indexed" in user.get(f"/clusters/{upload.cluster_id}/leads/", WINDOW).text
    work()
    answer = ask("leads", **WINDOW)
    assert gaps(answer) == {"no_baseline", "no_peers", "no_events", "no_audit"}
    assert titles(answer) == ["Kettle has no water"]
    assert "New" not in why(answer["items"][0])
    assert {"long_range", "no_logs"} <= gaps(ask("leads", start="2020-01-01 00:00:00", end="2020-02-01 00:00:00"))


def test_a_crash_without_a_time_says_so(ingest, ask):
    crash = ingest({"app.log": PANIC}).cluster.crashes.get()
    assert "has no times" in ask("leads", crash=crash.fingerprint)["not_compared"][0]["text"]
    assert "undated_logs" in gaps(ask("leads", **WINDOW))


def test_the_caps_keep_the_latest_lines_and_are_admitted(ingest, ask, user, monkeypatch):
    upload = ingest({"app.log": log(ROUTINE, said("Turbine {n} hums oddly", range(3300, 3600)))})
    monkeypatch.setattr(shapes, "MOST_WINDOW_LINES", 100)
    monkeypatch.setattr(shapes, "MOST_BASELINE_LINES", 200)
    answer = ask("leads", **WINDOW)
    assert {"line_cap", "baseline_cap"} <= gaps(answer)
    assert (answer["logs"]["window_lines"], answer["logs"]["baseline_lines"]) == (100, 200)
    assert "New" in why(answer["items"][0])
    assert "more than 100 lines" in user.get(f"/clusters/{upload.cluster_id}/leads/", WINDOW).text


def test_a_flood_of_shapes_does_not_crowd_out_a_rare_line(ingest, ask, monkeypatch):
    names = [a + b for a in "abcdefghij" for b in "abcdefghij"]
    flood = [said(f"A visitor has come to the gate and is called {name}", [3400, 3401]) for name in names]
    ingest({"app.log": log(ROUTINE, *flood, said("Kettle has no water", [3500]))})
    monkeypatch.setattr(shapes, "MOST_SHAPES", 20)
    answer = ask("leads", **WINDOW)
    assert "shape_cap" in gaps(answer)
    assert "Kettle has no water" in titles(answer)


def test_lines_are_shown_masked_and_as_text(ingest, user):
    upload = ingest({"app.log": log(ROUTINE, said("<script>alert()</script> password=swordfish", [3500]))})
    page = user.get(f"/clusters/{upload.cluster_id}/leads/", WINDOW).text
    assert "&lt;script&gt;alert()&lt;/script&gt; password=[masked]" in page
    assert "swordfish" not in page
    assert "<script>alert" not in page
    assert "Save as pattern" not in page
    assert "1 line<" in follow(user, f"/clusters/{upload.cluster_id}/leads/", "Search the logs").text


@pytest.mark.parametrize(
    "query",
    [
        {"start": "nonsense"},
        {"end": "0001-01-01 00:00:01"},
        {"start": "9999-12-31 23:59:00"},
        {"start": "2024-03-12 09:55:00.000001", "end": "2024-03-12 09:55:00.000002"},
        {"container": "/"},
        {"crash": "\0'"},
        {"node": "'; --", "component": "%"},
    ],
)
def test_odd_filters_get_an_answer(ingest, user, api, query):
    upload = ingest({"app.log": log(ROUTINE)})
    assert user.get(f"/clusters/{upload.cluster_id}/leads/", query).status_code == 200
    assert api.get("/api/v1/leads", {"cluster": "prod", **query}).status_code in (200, 404, 422)
