"""From stored or freshly read evidence to findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis import identities, states
from ingest.analysis.audit_digest import AuditDigest, digest, digest_stages
from ingest.analysis.capture import Capture
from ingest.analysis.merging import merge
from ingest.analysis.pack import PackedFile
from ingest.analysis.years import align_years
from ingest.facts import Fact
from patterns.advisories import Advisory, advisories
from patterns.engine import match
from patterns.findings import Finding
from patterns.releases import versions
from patterns.schema import Pattern
from patterns.signals import Citation, Coverage, Evidence, Signal

# The facts that signals are derived from once a cluster's uploads are together.
MATCHED_FACTS = (*identities.FACTS, *states.FACTS)


@dataclass(frozen=True)
class Material:
    """What matching needs from one upload, or from all of a cluster's. Each fact comes with its capture's ID."""

    signals: Sequence[Signal]
    coverage: Sequence[Coverage]
    facts: Sequence[tuple[str, Fact]]
    audit_files: Sequence[Path]
    path_of: Callable[[str], str]
    audit_stages: Sequence[Path] = ()


@dataclass(frozen=True)
class Gathered:
    evidence: Evidence
    audit_requests: int
    advisories: list[Advisory] = field(default_factory=list)
    audit: AuditDigest | None = None


def gather(material: Material, patterns: Sequence[Pattern], earlier: AuditDigest | None = None) -> Gathered:
    signals, coverage = align_years(identities.without_failed_cleanups(material.signals), material.coverage)
    path_of = cache(material.path_of)
    audit, audited, requests = None, list[Signal](), 0
    if material.audit_files:
        audit = digest(material.audit_files, patterns, signals, path_of, earlier)
        audited, requests = audit.signals, audit.requests
    elif material.audit_stages:
        audited, requests = digest_stages(material.audit_stages, patterns, signals, path_of)
    signals += audited
    usage = identities.IdentityUsage(material.facts, path_of)
    captured = states.States(signals, coverage, path_of)
    signals += [*usage.signals(signals), *captured.signals(material.facts)]
    evidence = merge([*map(captured.up_to_capture, signals)], [*coverage, *usage.coverage(), *captured.coverage()])
    return Gathered(evidence, requests, advisories(patterns, versions(evidence)), audit)


def gather_capture(capture: Capture, patterns: Sequence[Pattern]) -> Gathered:
    material = Material(
        capture.signals,
        capture.coverage,
        [(capture.id, fact) for fact in capture.facts if isinstance(fact, MATCHED_FACTS)],
        [capture.audit] if capture.audit else [],
        lambda file_id: capture.file(file_id).path,
        capture.audit_stages,
    )
    return gather(material, patterns)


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
