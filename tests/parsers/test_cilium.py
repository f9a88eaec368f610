import base64
import json

import pytest
import ryaml

from ingest.formats.facts import Identity, IdentitySample
from tests.builders import SAMPLES, json_lines

LABELS = ["k8s:app.kubernetes.io/name=web", "k8s:flag", "k8s:io.kubernetes.pod.namespace=shop"]
KV = "k8s:app.kubernetes.io/name=web;k8s:flag=;k8s:io.kubernetes.pod.namespace=shop;"
PREFIX = "cilium/state/identities/v1/"
ENDPOINT = "metadata: {name: web, namespace: shop}\nstatus: {identity: {id: 900}}\n"

IDENTITY_FORMS = {
    "kvstore text": f'Defaulted container "cilium-agent" out of: x\n{PREFIX}id/700 => {KV}\n{PREFIX}locks/x => \n',
    "kvstore JSON": json.dumps({f"{PREFIX}id/700": {"Data": base64.b64encode(KV.encode()).decode()}}, indent=2),
    "list text": "ID     LABELS\n1      reserved:host\n700    "
    + "\n       ".join(LABELS)
    + "\n16777217  cidr:10.0.0.0/8\n",
    "list JSON": json.dumps([{"id": 1, "labels": ["reserved:host"]}, {"id": 700, "labels": LABELS[::-1]}]),
    "objects": ryaml.dumps(
        {
            "items": [
                {"metadata": {"name": "700"}, "security-labels": dict((label + "=").split("=")[:2] for label in LABELS)}
            ]
        }
    ),
}


@pytest.mark.parametrize("text", IDENTITY_FORMS.values(), ids=IDENTITY_FORMS)
def test_every_form_gives_the_same_identity(read, text):
    analysis = read({"saved": text, "endpoints.yaml": ENDPOINT})
    [identity] = analysis.capture.all(Identity)
    assert (identity.number, identity.labels, identity.namespace) == (700, ";".join(LABELS), "shop")
    assert (analysis.report["counts"]["orphaned_identities"], analysis.report["problems"]) == (1, [])


def test_an_identity_in_every_form_counts_once_and_is_no_orphan_without_endpoints(read):
    counts = read(IDENTITY_FORMS).report["counts"]
    assert (counts["identities"], counts["orphaned_identities"]) == (1, 0)


def test_a_bad_kvstore_entry_is_named(read_one):
    [problem] = read_one("kv", f"{PREFIX}id/700 => {KV}\n{PREFIX}value/{KV}/192.0.2.1 => soon\n").report["problems"]
    assert (problem["line"], "not an identity's number" in problem["message"]) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        lambda message, key: (
            f'time="2024-03-12T09:00:00Z" level=warning msg="{message}" key="{key}" subsys=kvstorebackend\n'
        ),
        lambda message, key: (
            f'time=2024-03-12T09:00:00.5Z level=warn msg="{message}" module=agent.x key={json.dumps(key) if " " in key else key}\n'
        ),
        lambda message, key: json_lines({"key": key, "level": "warning", "msg": message}),
    ],
    ids=["logrus", "slog", "JSON"],
)
def test_a_release_and_a_re_creation_join_in_each_log_format(read_one, line):
    released = line("Released last local use of key, invoking global release", f"[{' '.join(LABELS)}]")
    [finding] = read_one(
        "agent.log", released + line("Re-created missing slave key", f"{PREFIX}value/{KV}/2001:db8::1")
    ).findings
    assert finding.verdict == "likely"
    assert "cilium kvstore get" in finding.to_collect[0].commands[0]


def test_identity_counts_come_from_metrics_and_from_a_range_query(read):
    metrics = '# HELP cilium_identity x\ncilium_identity{type="cluster_local"} 40\ncilium_identity{type="reserved"} 9\n'
    series = {
        "metric": {"__name__": "cilium_operator_identity_gc_entries", "status": "alive"},
        "values": [[1710234000, "100"], [1710237600, "NaN"], [1710241200, "2.5e3"]],
    }
    reply = json.dumps({"status": "success", "data": {"resultType": "matrix", "result": [series]}})
    analysis = read({"metrics-cilium-abc-cilium-agent-20240312-090000.txt": metrics, "reply.json": reply})
    samples = [(sample.series, sample.time.hour, sample.count) for sample in analysis.capture.all(IdentitySample)]
    assert samples == [("cilium-abc", 9, 40), ("operator", 9, 100), ("operator", 11, 2500)]
    assert analysis.evidence.signals("cilium.identity_growth")[0].fields == {"first": 100, "last": 2500}


def test_a_reply_about_some_other_metric_is_not_taken_for_identities(read_one):
    reply = json.dumps({"data": {"resultType": "matrix", "result": [{"metric": {}, "values": [[1710234000, "1"]]}]}})
    assert "put `identities` in the file's name" in read_one("cpu.json", reply).report["problems"][0]["message"]
    assert read_one("identities.json", reply).capture.all(IdentitySample)[0].count == 1


def test_a_sysdump_names_its_nodes_and_release(read_one):
    report = read_one("dump.zip", (SAMPLES / "identity-leak.zip").read_bytes()).report
    assert (report["versions"], report["counts"]["identities"], report["counts"]["orphaned_identities"]) == (
        {"cilium": "1.15.8"},
        32,
        12,
    )
    assert "worker-0" in report["findings"][0]["clauses"][0]["text"]


def test_a_clean_up_that_failed_is_no_clean_up(read_one):
    steps = [
        ("Released last local use of key", f"[{KV}]"),
        ("Re-created missing slave key", f"{PREFIX}value/{KV}/192.0.2.1"),
        ("Releasing now unused key that was re-recreated", f"[{KV}]"),
        ("Error releasing unused key", f"[{KV}]"),
    ]
    lines = [f'time="2024-03-12T09:00:00Z" level=warning msg="{message}" key="{key}"\n' for message, key in steps]
    assert [read_one("agent.log", "".join(log)).findings[0].verdict for log in (lines[:3], lines)] == [
        "ruled_out",
        "likely",
    ]
