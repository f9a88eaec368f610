"""Folding runs of equal signals changes no finding."""

import random
from collections import defaultdict
from datetime import timedelta

import pytest
from msgspec.structs import replace

from patterns.engine import match
from patterns.folds import fold
from patterns.loading import read_pattern
from patterns.signals import Citation, Coverage, Evidence, Origin, Signal
from tests.stories import at

PATTERN = """
id: folded
title: Folded
area: etcd
headline: "{{first.count}} for {{first.duration}}"
mechanism: None.
episode_gap: {gap}
past_after: {gap}
ended_by: later
prolonged_by: [kind.c]
clauses:
  - {{id: first, title: First, signal: kind.a, found: "{{first.count}}"}}
  - {{id: second, title: Second, signal: kind.b, found: "{{second.count}}", sources: ["log:*"], {options}}}
  - {{id: later, title: Later, role: supporting, signal: kind.c, found: "{{later.count}}", within: {{after: 1h, around: all}}}}
actions: [{{text: Nothing.}}]
"""
OPTIONS = [
    "role: required, within: {before: 3s}",
    "role: required, same: [node], within: {before: 20s, after: 20s}",
    "role: confirming, within: {after: 2m, around: first}, at_least: 30",
    "role: confirming, within: {before: 1m, around: all}, latest: 45s",
    "role: required, absent: true, same: [node], within: {before: 10s}",
    "role: required, absent: true, within: {after: 30s}, covered: part",
]


def noisy_signals(chance):
    signals, coverage = [], []
    for stream, node in (("one", "m0"), ("two", ""), ("three", "")):
        origin, first = Origin("etcd", node, stream=stream), chance.randrange(600)
        coverage.append(
            Coverage(source="log:etcd", start=at(first), end=at(first + 1500), origin=origin, file_id=stream)
        )
        for kind in chance.sample(["kind.a", "kind.b", "kind.c"], 2):
            start = first + chance.randrange(700)
            for second in range(start, start + chance.randrange(800), chance.choice([1, 4, 25, 50])):
                cited = Citation(stream, second, "", stream)
                signals.append(Signal(kind=kind, time=at(second), end=at(second), citation=cited, origin=origin))
    return signals, coverage


def folded(signals, coverage):
    runs = defaultdict(list)
    for signal in signals:
        runs[signal.kind, signal.origin, (signal.time - at(0)) // timedelta(minutes=5)].append(signal)
    by_first = {(run[0].kind, run[0].citation): run for run in runs.values()}
    return Evidence(map(fold, runs.values()), coverage, unfold=lambda item: by_first[item.kind, item.citation])


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("gap", ["30s", "5m"])
def test_folded_signals_give_the_same_findings(options, gap):
    pattern, found = read_pattern(PATTERN.format(options=options, gap=gap)), 0
    for seed in range(12):
        signals, coverage = noisy_signals(random.Random(seed))
        expected = match([pattern], Evidence(signals, coverage))
        assert match([pattern], folded(signals, coverage)) == expected, seed
        found += len(expected)
    assert found > 10


def test_a_fault_that_repeats_for_a_day_is_matched_without_unfolding(catalog):
    fields = {"webhook": "tag.example.com", "policy": "closed", "cause": "timeout"}
    first = Signal(kind="webhook.failure", time=at(0), end=at(0), citation=Citation("a", 1, "", "a"), fields=fields)
    run = [replace(first, time=at(second), end=at(second)) for second in range(0, 86_400, 10)]
    evidence = Evidence([fold(run[:-1]), run[-1]], [], unfold=lambda _: pytest.fail("It was unfolded."))
    [finding] = [item for item in match(catalog.patterns, evidence) if item.verdict == "confirmed"]
    assert finding.claims[0].count == 8640
