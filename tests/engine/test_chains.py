"""Chains, endings and clause thresholds, on signals made by hand."""

import msgspec
import pytest

from patterns.engine import match
from patterns.loading import PatternError, load_catalog, read_pattern
from patterns.schema import Pattern
from patterns.signals import CURRENT, LATCHED, Coverage, Evidence, Origin, Signal
from tests.engine.test_engine import clause, covered, signal


def pattern(name, *clauses, symptom=None, **options):
    first = {"id": name, "title": name, "signal": name, "found": name, **(symptom or {})}
    document = {"id": name, "title": name, "headline": name, "mechanism": "M", "clauses": [first, *clauses], **options}
    return msgspec.convert(document, Pattern)


def logged(kind, second=100, node="m0", component="x", **fields) -> Signal:
    return msgspec.structs.replace(signal(kind, second, **fields), origin=Origin(component, node))


def log(first, last, node="m0", component="x") -> Coverage:
    return msgspec.structs.replace(covered(first, last), source=f"log:{component}", origin=Origin(component, node))


def outline(patterns, signals, coverage=()):
    found = match(patterns, Evidence(signals, coverage))
    names = {item.key: item.pattern for item in found}
    return [(item.pattern, names.get(item.caused_by)) for item in found]


def test_a_chain_reads_from_its_root_through_the_most_direct_causes():
    patterns = [pattern("c"), pattern("b", consequences=["c"]), pattern("a", consequences=["b", "c"])]
    signals = [signal("a", 100), signal("b", 110), signal("c", 120)]
    assert outline(patterns, signals) == [("a", None), ("b", "a"), ("c", "b")]
    for finding in match(patterns, Evidence(signals, [])):
        assert [(link.pattern, link.depth) for link in finding.chain] == [("a", 0), ("b", 1), ("c", 2)]


@pytest.mark.parametrize(
    ("effect", "cause"),
    [(signal("b", 150), "a"), (signal("b", 170), None), (signal("b", 90), None), (signal("b", 150, node="m1"), None)],
)
def test_a_consequence_must_fit_in_time_and_place(effect, cause):
    rule = {"pattern": "b", "within": {"after": "1m"}, "same": ["node"]}
    assert outline([pattern("a", consequences=[rule]), pattern("b")], [signal("a"), effect])[1] == ("b", cause)


def test_a_possible_finding_is_blamed_for_nothing():
    patterns = [pattern("a", clause(), consequences=["b"]), pattern("b")]
    assert outline(patterns, [signal("a"), signal("b", 110)]) == [("b", None), ("a", None)]


def test_patterns_that_name_each_other_lose_no_finding():
    patterns = [pattern("a", consequences=["b", "a", "unknown"]), pattern("b", consequences=["a"])]
    assert outline(patterns, [signal("a"), signal("b")]) == [("a", None), ("b", "a")]


@pytest.mark.parametrize(
    ("coverage", "past"),
    [
        ([log(0, 100)], False),
        ([log(0, 1800)], False),
        ([log(0, 2000)], True),
        ([log(0, 100), log(90_000, 90_060)], False),
        ([log(0, 100), log(90_000, 92_000)], True),
        ([log(0, 100), log(0, 9000, node="m1")], False),
        ([log(0, 100), log(0, 9000, component="y")], False),
    ],
)
def test_an_episode_is_past_only_if_its_own_source_went_on(coverage, past):
    [finding] = match([pattern("a")], Evidence([logged("a")], coverage))
    assert (finding.past, bool(finding.ending)) == (past, past)


@pytest.mark.parametrize(("gone_on", "past"), [("x", False), ("xy", False), ("xyz", True)])
def test_more_than_half_of_the_writers_must_go_on(gone_on, past):
    signals = [logged("a", component=name) for name in "wxyz"]
    coverage = [log(0, 9000, component=name) for name in gone_on]
    assert match([pattern("a", subject=[])], Evidence(signals, coverage))[0].past == past


@pytest.mark.parametrize(
    ("symptom", "options"),
    [(logged("a", **CURRENT), {}), (logged("a"), {"past_after": "never"}), (logged("a", component=""), {})],
)
def test_silence_does_not_end_everything(symptom, options):
    coverage = [log(0, 9000, component=symptom.origin.component)]
    assert not match([pattern("a", **options)], Evidence([symptom], coverage))[0].past


@pytest.mark.parametrize(("second", "past"), [(90, False), (110, True)])
def test_a_recovery_ends_what_came_before_it(second, past):
    recovering = pattern("a", clause("healed", role="supporting", within=None), ended_by="healed")
    assert match([recovering], Evidence([signal("a", **CURRENT), signal("healed", second)], []))[0].past == past


def test_a_cause_is_not_past_while_its_consequence_goes_on():
    patterns = [pattern("c"), pattern("a", consequences=["b"]), pattern("b")]
    signals = [logged("c"), logged("a"), logged("b", 110, component="y")]
    found = match(patterns, Evidence(signals, [log(0, 9000)]))
    assert [(item.pattern, item.past) for item in found] == [("a", False), ("b", False), ("c", True)]


@pytest.mark.parametrize(
    ("signals", "count"),
    [
        ([signal("a", 100), signal("a", 160)], 1),
        ([signal("a", 100), signal("a", 159)], 0),
        ([signal("a", ms=5000)], 1),
        ([signal("a", ms=4999)], 0),
    ],
)
def test_a_symptom_must_last_unless_one_signal_suffices(signals, count):
    symptom = {"at_least": 2, "lasts": "1m", "one_suffices": {"ms": {"at_least": 5000}}}
    assert len(match([pattern("a", symptom=symptom)], Evidence(signals, []))) == count


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("headline: H", "needs `headline` and `clauses`"),
        ("advisory: true", "needs `releases`"),
        ("advisory: true\nconsequences: [b]", "rests on `releases` alone"),
        ("headline: H\nended_by: a\nclauses: [{id: a, title: A, signal: a, found: A}]", "no supporting clause `a`"),
    ],
)
def test_an_incomplete_pattern_is_refused(rest, words):
    with pytest.raises(PatternError, match=words):
        read_pattern(f"id: p\ntitle: P\nmechanism: M\n{rest}\n")


@pytest.mark.parametrize(
    ("signs", "past"),
    [
        ([logged("again", 1500), logged("again", 3000)], False),
        ([logged("again", 1500)], True),
        ([logged("again", 3000)], True),
        ([logged("again", 1500, node="m1"), logged("again", 3000, node="m1")], True),
        ([logged("again", 1500, component="y"), logged("again", 3000, component="y")], True),
    ],
)
def test_an_unbroken_run_of_the_same_writers_signs_prolongs_an_episode(signs, past):
    [finding] = match([pattern("a", prolonged_by=["again"])], Evidence([logged("a"), *signs], [log(0, 4000)]))
    assert finding.past == past


@pytest.mark.parametrize(("healed", "past"), [([], False), ([90], False), ([110], True)])
def test_a_latched_state_needs_its_recovery_though_a_straggler_may_follow_that(healed, past):
    recovering = pattern("a", clause("healed", role="supporting", within=None), ended_by="healed")
    signals = [logged("a", **LATCHED), logged("a", 111), *(signal("healed", second) for second in healed)]
    assert match([recovering], Evidence(signals, [log(0, 9000)]))[0].past == past


def test_a_misspelt_sign_is_refused(tmp_path):
    clauses = "clauses: [{id: a, title: A, signal: go.crash, found: A}]"
    (path := tmp_path / "p.yaml").write_text(
        f"id: p\ntitle: P\nheadline: H\nmechanism: M\n{clauses}\nprolonged_by: [go.crush]"
    )
    [broken] = load_catalog([path], ["go.crash"]).broken
    assert "`prolonged_by`: no parser and no entry of `signals` gives `go.crush`" in str(broken)


@pytest.mark.parametrize(("still_failing", "past"), [("x", True), ("xy", False)])
def test_signs_prolong_an_episode_only_if_most_writers_show_them(still_failing, past):
    signs = [logged("again", second, component=name) for name in still_failing for second in (1500, 3000)]
    evidence = Evidence(
        [*(logged("a", component=name) for name in "xyz"), *signs], [log(0, 4000, component=name) for name in "xyz"]
    )
    assert match([pattern("a", subject=[], prolonged_by=["again"])], evidence)[0].past == past
