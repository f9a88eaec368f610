"""Patterns whose evidence is too large to be one of their own examples."""

import pytest

from ingest.formats.identities import KVSTORE_PREFIX
from tests.builders import audit_event, json_lines, yaml_list

EXHAUSTED = 'level=warning msg="Key allocation attempt failed" error="no more available IDs in configured space"\n'


def requests(user, count, minute="14", code=200):
    return [
        audit_event(f"{user}-{minute}-{code}-{n}", f"2024-03-12T09:{minute}:{n % 60:02}", user, "list", code)
        for n in range(count)
    ]


def verdicts(analysis):
    return [(finding.pattern, finding.verdict) for finding in analysis.findings]


def test_the_flood_is_blamed_on_its_sender_and_not_on_those_turned_away(read):
    log = json_lines(*requests("sync", 900), *requests("web", 100, code=429), *requests("backup", 2000, minute="30"))
    [finding] = read({"audit.log": log}).findings
    assert (finding.verdict, finding.past) == ("confirmed", True)
    assert finding.headline == "sync flooded the API server, which turned away 100 requests with 429"
    assert finding.claims[2].text == "It sent 900 in a minute, which was 90% of all."


def test_a_busy_client_with_no_429_is_no_flood(read):
    assert verdicts(read({"audit.log": json_lines(*requests("sync", 900))})) == []


def test_a_quiet_client_is_not_blamed_for_a_slow_server(read):
    log = json_lines(*requests("web", 5, minute="12"), *requests("web", 30, code=429))
    assert verdicts(read({"audit.log": log})) == [("client-floods-api", "possible")]


def identities(numbers, labels):
    return "".join(f"{KVSTORE_PREFIX}id/{n} => k8s:app=report;{labels.format(n=n, few=n % 20)};\n" for n in numbers)


def test_the_label_that_multiplies_identities_is_named(read):
    dump = identities(range(256, 1456), "k8s:team=t{few};k8s:run={n}")
    [finding] = read({"cilium.log": EXHAUSTED, "kvstore.txt": dump}).findings
    assert finding.verdict == "confirmed"
    assert finding.claims[1].text == "k8s:run has 1200 different values among 1200 identities."


def test_many_namespaces_are_not_blamed_on_a_label(read):
    dump = identities(range(256, 1456), "k8s:io.kubernetes.pod.namespace=n{n}")
    assert verdicts(read({"cilium.log": EXHAUSTED, "kvstore.txt": dump})) == [
        ("cilium-identity-exhaustion", "possible")
    ]


@pytest.mark.parametrize(("first", "expected"), [(256, [("cilium-identity-exhaustion", "confirmed")]), (1 << 16, [])])
def test_a_nearly_full_range_counts_only_this_clusters_identities(read, first, expected):
    assert verdicts(read({"kvstore.txt": identities(range(first, first + 59_000), "k8s:run={n}")})) == expected


def test_a_log_with_a_guessed_year_does_not_make_a_rollout_overdue(read):
    status = {"nodeStatuses": [{"nodeName": "m0", "currentRevision": 7, "targetRevision": 8}]}
    operator = {"kind": "Etcd", "metadata": {"name": "cluster"}, "status": status}
    installer = {"name": "installer-8-m0", "namespace": "openshift-etcd", "creationTimestamp": "2020-03-12T09:00:00Z"}
    files = {
        "objects.yaml": yaml_list(operator, {"kind": "Pod", "metadata": installer}),
        "operator.log": "I0312 09:02:00.000000       1 sync.go:10] waiting\n",
    }
    analysis = read(files)
    assert [item.get("progress") for item in analysis.evidence.signals("rollout.pending")] == ["unknown"]
    assert verdicts(analysis) == []


@pytest.mark.parametrize(("usual", "verdict"), [(800, "possible"), (20, "confirmed")])
def test_a_client_that_was_as_busy_before_the_429s_is_not_blamed(read, usual, verdict):
    before = [event for minute in ("10", "11", "12", "13") for event in requests("sync", usual, minute)]
    log = json_lines(*before, *requests("sync", 900), *requests("web", 100, code=429))
    assert verdicts(read({"audit.log": log})) == [("client-floods-api", verdict)]


def test_a_flood_that_began_a_minute_before_the_429s_is_still_blamed(read):
    before = [event for minute in ("10", "11", "12") for event in requests("web", 5, minute)]
    log = json_lines(*before, *requests("sync", 900, "13"), *requests("sync", 900), *requests("web", 100, code=429))
    assert verdicts(read({"audit.log": log})) == [("client-floods-api", "confirmed")]


def test_no_client_is_blamed_for_the_rush_after_a_start(read):
    files = {
        "audit.log": json_lines(*requests("sync", 900), *requests("web", 100, code=429)),
        "kube-apiserver.log": "2024-03-12T09:13:50Z I0312 09:13:50.000000 1 secure_serving.go:211] Serving securely on :6443\n",
    }
    assert verdicts(read(files)) == [("client-floods-api", "possible")]
