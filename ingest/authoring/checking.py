"""Decides whether a draft may be saved: it loads beside the other patterns, and its examples pass."""

from dataclasses import dataclass, field

import msgspec

from ingest.analysis.examples import ExampleResult, run_example
from ingest.models import TeamPattern
from ingest.store.catalog import catalog_with
from patterns.loading import PatternError, read_pattern
from patterns.schema import Example, Pattern

MOST_CHARACTERS = 200_000
MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Check:
    """`pattern` is set if the draft loads, even where its examples fail."""

    error: str = ""
    pattern: Pattern | None = None
    examples: list[ExampleResult] = field(default_factory=list)


def check_draft(source: str, replacing: TeamPattern | None = None) -> Check:
    try:
        pattern = _load(source, replacing)
    except PatternError as error:
        return Check(f"The pattern cannot be loaded: {error}")
    results = [_run(pattern, example) for example in pattern.examples]
    if failed := [result for result in results if not result.passed]:
        return Check(f"The example “{failed[0].example.name}” does not pass.", pattern, results)
    if all(result.outcome in ("nothing", "ruled_out") for result in results):
        return Check("Give it at least one example that it matches.", pattern, results)
    return Check("", pattern, results)


def _load(source: str, replacing: TeamPattern | None) -> Pattern:
    if len(source) > MOST_CHARACTERS:
        raise PatternError(f"it is longer than {MOST_CHARACTERS:,} characters")
    pattern = read_pattern(source)
    # PostgreSQL could not store a finding that held one.
    if "\0" in source or b"\\u0000" in msgspec.json.encode(pattern).replace(b"\\\\", b""):
        raise PatternError("it holds a NUL character")
    if len(pattern.examples) > MOST_EXAMPLES:
        raise PatternError(f"it has more than {MOST_EXAMPLES} examples")
    # `$` in the schema's expression lets a final line feed through, which no address could hold.
    if pattern.id != pattern.id.strip():
        raise PatternError("`id` ends in a line break")
    others = TeamPattern.objects.exclude(pk=replacing.pk) if replacing else TeamPattern.objects.all()
    saved = dict(others.values_list("name", "source"))
    if pattern.id in saved:
        raise PatternError(f"`id`: `{pattern.id}` is already taken by another of the team's patterns")
    if fault := catalog_with([*saved.items(), (pattern.id, source)]).team[pattern.id]:
        raise PatternError(fault)
    return pattern


def _run(pattern: Pattern, example: Example) -> ExampleResult:
    try:
        return run_example(pattern, example)
    except OSError as error:
        return ExampleResult(example, "unreadable", f"Its files cannot be written: {error.strerror}.")
