"""From stored or freshly read evidence to findings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis import identities, states
from ingest.analysis.audit_digest import AuditDigest, digest, digest_stages
from ingest.analysis.capture import Capture, file_id
from ingest.analysis.diagnosis import diagnose
from ingest.analysis.diagnosis.answer import Diagnosis
from ingest.analysis.diagnosis.inventory import FileInfo, Inputs, is_wanted
from ingest.analysis.diagnosis.platform import detect_platform
from ingest.analysis.merging import merge
from ingest.analysis.pack import PackedFile
from ingest.analysis.years import align_years
from ingest.facts import Fact
from ingest.readers.layouts import place
from patterns.advisories import Advisory, advisories
from patterns.engine import match
from patterns.findings import Finding
from patterns.releases import versions
from patterns.schema import Pattern
from patterns.signals import Citation, Coverage, Evidence, Signal

# The facts that signals are derived from once a cluster's uploads are together.
MATCHED_FACTS = (*identities.FACTS, *states.FACTS)

# Up to this much, in all, is taken for lines that someone picked out and pasted.
_PASTE_LINES, _PASTE_BYTES = 400, 128 * 1024


@dataclass(frozen=True)
class Material:
    """What matching needs from one upload, or from all of a cluster's. Each fact comes with its capture's ID."""

    signals: Sequence[Signal]
    coverage: Sequence[Coverage]
    facts: Sequence[tuple[str, Fact]]
    audit_files: Sequence[Path]
    path_of: Callable[[str], str]
    audit_stages: Sequence[Path] = ()
    inputs: Inputs = field(default_factory=Inputs)


@dataclass(frozen=True)
class Gathered:
    evidence: Evidence
    audit_requests: int
    advisories: list[Advisory] = field(default_factory=list)
    audit: AuditDigest | None = None
    inputs: Inputs = field(default_factory=Inputs)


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
    signals += captured.running(material.inputs.facts, material.inputs.captured_at)
    evidence = merge([*map(captured.up_to_capture, signals)], [*coverage, *usage.coverage(), *captured.coverage()])
    evidence.platform, evidence.is_paste = detect_platform(evidence, material.inputs), _is_paste(material.inputs)
    return Gathered(evidence, requests, advisories(patterns, versions(evidence)), audit, material.inputs)


def _is_paste(inputs: Inputs) -> bool:
    """A file of a bundle or a stream is a whole log, however short."""
    files = inputs.files.values()
    is_short = (
        0 < sum(file.lines for file in files) <= _PASTE_LINES and sum(file.size for file in files) <= _PASTE_BYTES
    )
    return (
        is_short
        and not any(place(file.path).is_log or file.path.startswith("stream/") for file in files)
        and not inputs.captured_at
    )


def gather_capture(capture: Capture, patterns: Sequence[Pattern]) -> Gathered:
    material = Material(
        capture.signals,
        capture.coverage,
        [(capture.id, fact) for fact in capture.facts if isinstance(fact, MATCHED_FACTS)],
        [capture.audit] if capture.audit else [],
        lambda file_id: capture.file(file_id).path,
        capture.audit_stages,
        Inputs(
            facts=[(capture.id, fact) for fact in capture.facts if is_wanted(fact)],
            files={
                file_id(capture.id, file.number): FileInfo(file.path, file.lines, file.size)
                for file in capture.files
                if file.status == "read"
            },
            captured_at={capture.id: capture.captured_at} if capture.captured_at else {},
            damage=capture.damage,
        ),
    )
    return gather(material, patterns)


def evaluate(
    gathered: Gathered, patterns: Sequence[Pattern], text_of: Callable[[str], PackedFile]
) -> tuple[list[Finding], Diagnosis]:
    findings = find(gathered.evidence, patterns, text_of)
    return findings, diagnose(gathered.evidence, gathered.inputs, findings, text_of)


def evaluate_capture(
    capture: Capture, gathered: Gathered, patterns: Sequence[Pattern]
) -> tuple[list[Finding], Diagnosis]:
    with capture.pack.open("rb") as pack:
        return evaluate(
            gathered, patterns, lambda key: PackedFile(pack, capture.file(key).blocks, capture.file(key).withheld)
        )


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
