import pytest

from ingest.analysis.catalog import load_patterns
from ingest.analysis.examples import run_example

CATALOG = load_patterns()


def test_every_built_in_pattern_loads():
    assert CATALOG.broken == []


@pytest.mark.parametrize(
    ("pattern", "example"),
    [
        pytest.param(pattern, example, id=f"{pattern.id}: {example.name}")
        for pattern in CATALOG.patterns
        for example in pattern.examples
    ],
)
def test_example(pattern, example):
    result = run_example(pattern, example)
    assert result.outcome == example.expect, result.detail


@pytest.mark.parametrize("pattern", CATALOG.patterns, ids=lambda pattern: pattern.id)
def test_a_built_in_pattern_is_complete(pattern):
    expected = {example.expect for example in pattern.examples}
    assert expected & {"confirmed", "likely"}
    assert expected & {"nothing", "ruled_out"}
    assert pattern.actions
    assert pattern.sources
    assert all(clause.collect for clause in pattern.clauses[1:] if clause.role in ("required", "confirming"))
