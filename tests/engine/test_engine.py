from datetime import UTC, datetime, timedelta

import msgspec
import pytest

from patterns.engine import match
from patterns.joins import Join
from patterns.schema import Pattern
from patterns.signals import Citation, Coverage, Evidence, Origin, Signal

START = datetime(2024, 3, 12, tzinfo=UTC)


def signal(kind, second=100, node="m0", count=1, **fields):
    time = START + timedelta(seconds=second)
    citation = Citation(f"{kind}.log", int(second) + 1, "", kind)
    return Signal(
        kind=kind, time=time, end=time, citation=citation, origin=Origin(node=node), fields=fields, count=count
    )


def covered(first=0, last=1000, node="m0"):
    start, end = (START + timedelta(seconds=second) for second in (first, last))
    return Coverage(source="log:x", start=start, end=end, origin=Origin(node=node))


def clause(name="cause", **options):
    defaults = {"same": ["node"], "within": {"before": "10s"}, "sources": ["log:*"], "collect": {"what": "the log"}}
    return {"id": name, "title": name, "signal": name, "found": f"{{{name}.count}} found", **defaults, **options}


def findings(clauses, signals, coverage=(), symptom=None, **options):
    first = {"id": "failure", "title": "failure", "signal": "failure", "found": "failed", **(symptom or {})}
    document = {"id": "p", "title": "P", "headline": "H", "mechanism": "M", "clauses": [first, *clauses], **options}
    return match([msgspec.convert(document, Pattern)], Evidence(signals, coverage))


@pytest.mark.parametrize(
    ("role", "present", "looked_and_absent", "not_collected"),
    [
        ("required", "confirmed", "ruled_out", "possible"),
        ("confirming", "confirmed", "possible", "likely"),
        ("supporting", "confirmed", "confirmed", "confirmed"),
        ("refuting", "ruled_out", "confirmed", "confirmed"),
    ],
)
def test_a_role_decides_the_verdict(role, present, looked_and_absent, not_collected):
    def verdict(signals, coverage):
        return findings([clause(role=role)], [signal("failure"), *signals], coverage)[0].verdict

    assert verdict([signal("cause", 95)], []) == present
    assert verdict([], [covered()]) == looked_and_absent
    assert verdict([], []) == not_collected


@pytest.mark.parametrize(
    ("cause", "status"),
    [
        (signal("cause", 90), "met"),
        (signal("cause", 89), "contradicted"),
        (signal("cause", 101), "contradicted"),
        (signal("cause", 95, node="m1"), "contradicted"),
    ],
)
def test_a_join_holds_to_its_window_and_node(cause, status):
    [finding] = findings([clause()], [signal("failure"), cause], [covered()])
    assert finding.claims[1].status == status


def test_a_join_across_nodes_allows_for_clock_skew():
    [finding] = findings([clause(same=[])], [signal("failure"), signal("cause", 101, node="m1")])
    assert finding.verdict == "confirmed"


def test_an_unknown_node_joins_and_is_admitted():
    [finding] = findings([clause()], [signal("failure"), signal("cause", 95, node="")])
    assert finding.verdict == "confirmed"
    assert "assumed to be from one node" in finding.assumptions[0]


@pytest.mark.parametrize(
    ("coverage", "status"),
    [
        ([covered()], "met"),
        ([covered(0, 95), covered(96, 200)], "met"),
        ([covered(95, 200)], "not_collected"),
        ([covered(node="m1")], "not_collected"),
        ([], "not_collected"),
    ],
)
def test_absence_is_met_only_where_we_looked(coverage, status):
    [finding] = findings([clause(absent=True)], [signal("failure")], coverage)
    assert finding.claims[1].status == status
    assert [wanted.what for wanted in finding.to_collect] == (["the log"] if status == "not_collected" else [])


@pytest.mark.parametrize(("first", "status"), [(94, "contradicted"), (96, "not_collected")])
def test_a_clause_can_settle_for_the_nearest_part_of_its_window(first, status):
    partial = clause(within={"before": "1m", "after": "1s"}, covered="5s")
    assert findings([partial], [signal("failure")], [covered(first, 100)])[0].claims[1].status == status


def test_required_clauses_must_hold_for_one_and_the_same_signal():
    clauses = [clause(same=["key"]), clause("cleanup", same=["key"], absent=True)]
    signals = [
        signal("failure", key="a"),
        signal("failure", key="b"),
        signal("cause", 95, key="a"),
        signal("cleanup", 99, key="a"),
    ]
    assert findings(clauses, signals, [covered()])[0].verdict == "ruled_out"
    [finding] = findings(clauses, [*signals, signal("cause", 95, key="b")], [covered()])
    assert (finding.verdict, finding.claims[0].count) == ("confirmed", 1)


def test_a_clause_can_join_another_than_the_symptom():
    clauses = [clause(within={"before": "1h"}), clause("rival", join="cause", within={"before": "1s", "after": "1s"})]
    signals = [signal("failure", 900), signal("cause", 100), signal("cause", 500), signal("rival", 100.5)]
    [finding] = findings(clauses, signals)
    assert (finding.verdict, finding.claims[1].start) == ("confirmed", START + timedelta(seconds=100))


def test_thresholds_count_occurrences_or_distinct_values():
    signals = [signal("failure", count=5, user="a"), signal("failure", user="b")]
    assert findings([], signals, symptom={"at_least": 6})
    assert not findings([], signals, symptom={"at_least": 7})
    assert findings([], signals, symptom={"at_least": 2, "distinct": "user"})
    assert not findings([], signals, symptom={"at_least": 3, "distinct": "user"})


@pytest.mark.parametrize(
    ("seen", "failing", "status"), [(3, 1, "met"), (3, 2, "contradicted"), (1, 1, "not_collected")]
)
def test_a_share_is_of_the_nodes_seen(seen, failing, status):
    alone = clause(signal="failure", same=[], share={"at_most": 0.5})
    signals = [signal("failure", node=f"m{n}") for n in range(failing)]
    assert findings([alone], signals, [covered(node=f"m{n}") for n in range(seen)])[0].claims[1].status == status


def test_a_common_symptom_needs_more_of_itself_when_it_stands_alone():
    options = {"symptom": {"at_least_alone": 3}}
    assert not findings([clause()], [signal("failure", count=2)], **options)
    assert findings([clause()], [signal("failure", count=3)], **options)[0].verdict == "possible"
    assert findings([clause()], [signal("failure"), signal("cause", 95)], **options)[0].verdict == "confirmed"


def test_a_clause_can_keep_the_latest_and_borrow_a_field_from_another():
    last = clause(within={"before": "1h"}, latest="5s")
    rival = clause("rival", join="cause", same_as={"file": "failure"})
    signals = [signal("failure", 900, file="a"), signal("cause", 100), signal("cause", 500)]
    for second, file, verdict in ((499, "a", "confirmed"), (499, "b", "possible"), (99, "a", "possible")):
        assert findings([last, rival], [*signals, signal("rival", second, file=file)])[0].verdict == verdict


def test_episodes_split_by_subject_and_silence_and_keep_their_keys():
    signals = [signal("failure", 0), signal("failure", 60), signal("failure", 9000), signal("failure", node="m1")]
    found = findings([], signals)
    assert [finding.claims[0].count for finding in found] == [2, 1, 1]
    assert len({finding.key for finding in found}) == 3
    assert [finding.key for finding in findings([clause()], signals)] == [finding.key for finding in found]


@pytest.mark.parametrize(
    ("sightings", "status", "verdict"),
    [
        ({0: "1.2.0"}, "affected", "confirmed"),
        ({0: "1.3.0"}, "mitigated", "confirmed"),
        ({0: "1.4.0"}, "fixed", "possible"),
        ({0: "1.2.0", 200: "1.4.0"}, "affected", "confirmed"),
        ({90000: "1.4.0"}, "unknown", "confirmed"),
        ({}, "unknown", "confirmed"),
    ],
)
def test_a_failure_is_judged_against_the_release_that_was_running(sightings, status, verdict):
    releases = {"k": {"affected": [{"before": "1.4.0"}], "mitigated_in": ["1.3.0"], "fixed_in": ["1.4.0"]}}
    signals = [signal("release", second, product="k", version=version) for second, version in sightings.items()]
    [finding] = findings([], [signal("failure"), *signals], releases=releases)
    assert (finding.release.status, finding.verdict) == (status, verdict)


def test_a_bundles_text_stays_text_in_sentences_and_commands():
    node = "a; rm -rf {failure.count} [[x]]"
    action = {
        "text": "See {failure.node}[[ in {failure.zone}]].",
        "command": "ssh {failure.node} cat {failure.file|FILE}",
    }
    [finding] = findings([], [signal("failure", node=node)], actions=[action])
    assert (finding.actions[0].text, finding.actions[0].command) == (f"See {node}.", f"ssh '{node}' cat FILE")


@pytest.mark.parametrize("same", [[], ["node"], ["node", "pod"]])
def test_a_join_compares_each_candidate_once_however_many_pods_there_are(monkeypatch, same):
    compared, near_in_time = [], Join._near_in_time

    def counting(join, parents, candidates, span):
        compared.extend(candidates)
        return near_in_time(join, parents, candidates, span)

    monkeypatch.setattr(Join, "_near_in_time", counting)
    signals = [
        msgspec.structs.replace(signal(kind, second), origin=Origin(node="m0", pod=f"pod-{number}"))
        for number in range(50)
        for kind, second in (("cause", 95), ("failure", 100))
    ]
    (finding,) = findings([clause(same=same)], signals)
    assert (finding.verdict, len(compared)) == ("confirmed", 50)
