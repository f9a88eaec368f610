"""From stored or freshly read evidence to findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis.audit_signals import audit_signals
from ingest.analysis.audit_table import audit_requests
from ingest.analysis.capture import Capture
from ingest.analysis.merging import merge
from ingest.analysis.pack import PackedFile
from patterns.engine import match
from patterns.findings import Finding
from patterns.schema import Pattern
from patterns.signals import Citation, Coverage, Evidence, Signal


@dataclass(frozen=True)
class Gathered:
    evidence: Evidence
    audit_requests: int


def gather(
    signals: Sequence[Signal],
    coverage: Sequence[Coverage],
    audit_files: Sequence[Path],
    patterns: Sequence[Pattern],
    path_of: Callable[[str], str],
) -> Gathered:
    requests = 0
    if audit_files:
        with audit_requests(audit_files) as database:
            signals = [*signals, *audit_signals(database, patterns, cache(path_of))]
            [(requests,)] = database.execute("SELECT count(*) FROM requests").fetchall()
    return Gathered(merge(signals, coverage), requests)


def gather_capture(capture: Capture, patterns: Sequence[Pattern]) -> Gathered:
    audit_files = [capture.audit] if capture.audit else []
    return gather(capture.signals, capture.coverage, audit_files, patterns, lambda file_id: capture.file(file_id).path)


def find(evidence: Evidence, patterns: Sequence[Pattern], text_of: Callable[[str], PackedFile]) -> list[Finding]:
    """Match the patterns, and fetch the text of each line that a finding cites."""
    text_of = cache(text_of)

    @cache
    def quoted(citation: Citation) -> Citation:
        return replace(citation, text=text_of(citation.file_id).quote(citation.line))

    return [
        replace(
            finding,
            claims=[replace(claim, evidence=[*map(quoted, claim.evidence)]) for claim in finding.claims],
            release=finding.release and replace(finding.release, evidence=[*map(quoted, finding.release.evidence)]),
        )
        for finding in match(patterns, evidence)
    ]
