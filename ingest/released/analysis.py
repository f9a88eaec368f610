"""Released names that have no direct successor, built on what replaced them. No Django."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from ingest.analysis.captures import assembling, reader
from ingest.analysis.captures.audit_table import audit_requests, audit_stages
from ingest.analysis.captures.capture import Capture, FileRecord, Input, file_id
from ingest.analysis.captures.partitions import Partition, Partitioner
from ingest.analysis.detectors import audit, identities, node_access, states
from ingest.analysis.evaluation import merge_all, merge_capture
from ingest.analysis.evidence import ClusterEvidence, FileInfo, Located
from ingest.analysis.merge.merger import Merger, is_sliced
from ingest.analysis.merge.years import shift_coverage, shift_signals, year_shifts
from ingest.formats.documents import event_summaries
from ingest.formats.facts import Event, Fact, Observation
from ingest.formats.limits import MIB
from ingest.formats.output import Problem
from patterns.advisories import Advisory
from patterns.schema import Pattern
from patterns.signals import Coverage, Evidence, Signal

LIFE_SIGNS = "\"user\" = 'system:apiserver' OR early"
MATCHED_FACTS = (*identities.FACTS, *states.FACTS)


class Share(Partition):
    def __init__(self, index: int = 0, count: int = 1, stripes_from: int = 128 * MIB) -> None:
        super().__init__(index, count, stripes_from)

    @property
    def stripes_from(self) -> int:
        return self.divides_from


class Dealer(Partitioner):
    def __init__(self, share: Partition) -> None:
        super().__init__(share)

    is_striped, stripes = Partitioner.is_divided, Partitioner.own_blocks


class FileResult(msgspec.Struct, kw_only=True):
    record: FileRecord
    problems: list[Problem] = []
    signals: list[Signal] = []
    coverage: list[Coverage] = []
    objects: list[Observation] = []
    is_stripe: bool = False


class Contents(msgspec.Struct):
    inputs: list[Input] = []
    files: list[FileResult] = []

    def save(self, path: Path) -> Path:
        path.write_bytes(msgspec.msgpack.encode(self))
        return path

    @classmethod
    def load(cls, path: Path) -> "Contents":
        return msgspec.msgpack.decode(path.read_bytes(), type=cls)


class Part(NamedTuple):
    contents: Contents
    pack: Path
    audit_stages: Path | None


class CaptureReader(reader.CaptureReader):
    def part(self) -> Part:
        capture = self.close()
        results = {
            file_id(capture.id, file.number): FileResult(record=file, is_stripe=file.number in capture.divided_files)
            for file in capture.files
        }
        for problem in capture.problems:
            results[file_id(capture.id, problem.file_number)].problems.append(problem)
        for signal in capture.signals:
            results[signal.citation.file_id].signals.append(signal)
        for span in capture.coverage:
            results[span.file_id].coverage.append(span)
        for observation in capture.observations:
            results[observation.file_id].objects.append(observation)
        return Part(Contents(capture.inputs, [*results.values()]), capture.pack, next(iter(capture.audit_stages), None))


def assemble(capture_id: str, parts: Sequence[Part], folder: Path, *, to_store: bool = True) -> Capture:
    captures = [
        Capture(
            capture_id,
            pack,
            files=[result.record for result in contents.files],
            problems=[item for result in contents.files for item in result.problems],
            signals=[item for result in contents.files for item in result.signals],
            coverage=[item for result in contents.files for item in result.coverage],
            audit_stages=[stages] if stages else [],
            observations=[item for result in contents.files for item in result.objects],
            inputs=contents.inputs,
            divided_files=[result.record.number for result in contents.files if result.is_stripe],
        )
        for contents, pack, stages in parts
    ]
    return assembling.assemble(capture_id, captures, folder, to_store=to_store)


class ApiObject(NamedTuple):
    identity: tuple[str, str]
    rank: tuple[int, ...]
    facts: list[Fact]
    signals: list[Signal]


def best_copies(copies: Iterable[ApiObject]) -> Iterable[ApiObject]:
    best: dict[tuple[str, str], ApiObject] = {}
    for copy in copies:
        best[copy.identity] = max(best.get(copy.identity, copy), copy, key=lambda item: item.rank)
    return without_repeated_summaries(list(best.values()))


def without_repeated_summaries(copies: list[ApiObject]) -> list[ApiObject]:
    def names(copy: ApiObject, *, of_summary: bool) -> Iterator[list[str]]:
        events = (fact for fact in copy.facts if isinstance(fact, Event))
        return (event_summaries.aliases(item) for item in events if event_summaries.is_summary(item) == of_summary)

    full = {alias for copy in copies for found in names(copy, of_summary=False) for alias in found}
    return [copy for copy in copies if not any(found[0] in full for found in names(copy, of_summary=True))]


def align_years(
    signals: Sequence[Signal], coverage: Sequence[Coverage], captured_at: datetime | None = None
) -> tuple[list[Signal], list[Coverage]]:
    shifts = year_shifts(coverage, captured_at)
    return shift_signals(signals, shifts), shift_coverage(coverage, shifts)


class AuditDigest(NamedTuple):
    signals: list[Signal]
    rollups: list[audit.Rollup]
    requests: int


def digest(
    files: Sequence[Path],
    patterns: Sequence[Pattern],
    logged: Sequence[Signal],
    path_of: Callable[[str], str],
    earlier: AuditDigest | None = None,
) -> AuditDigest:
    with audit_stages(files) as database:
        found = node_access.with_starts([*logged, *audit.request_signals(database, patterns, logged, path_of)])
        return AuditDigest(found[len(logged) :], audit.rollups(database), audit.count_requests(database))


def digest_stages(
    stages: Sequence[Path], patterns: Sequence[Pattern], logged: Sequence[Signal], path_of: Callable[[str], str]
) -> tuple[list[Signal], int]:
    signals, _, requests = digest(stages, patterns, logged, path_of)
    return signals, requests


@dataclass(frozen=True)
class Material:
    signals: Sequence[Signal]
    coverage: Sequence[Coverage]
    facts: Sequence[Located]
    audit_files: Sequence[Path]
    path_of: Callable[[str], str]
    audit_stages: Sequence[Path] = ()


@dataclass(frozen=True)
class Gathered:
    evidence: Evidence
    audit_requests: int
    advisories: list[Advisory] = field(default_factory=list)
    audit: AuditDigest | None = None

    def __getattr__(self, name: str) -> object:
        """So that it can be passed where the evidence itself is now expected."""
        return getattr(self.evidence, name)


def gather(material: Material, patterns: Sequence[Pattern], earlier: AuditDigest | None = None) -> Gathered:
    keys = [
        *(signal.citation.file_id for signal in material.signals),
        *(span.file_id for span in material.coverage),
        *(file_id(capture_id, fact.file) for capture_id, fact in material.facts),
    ]
    now = datetime.now(UTC)
    files = {
        key: FileInfo(path=material.path_of(key), received=now, position=position, collection=key.partition(":")[0])
        for position, key in enumerate(dict.fromkeys(keys))
    }
    facts: dict[type[Fact], list[Located]] = defaultdict(list)
    for located in material.facts:
        facts[type(located[1])].append(located)
    # They come without their observations, so each counts as being from its object's latest copy.
    signals = [msgspec.structs.replace(signal, api_object="") for signal in material.signals]
    merger = Merger(files, material.coverage, (item for item in signals if not is_sliced(item)), [], facts.__getitem__)
    tables = [*material.audit_files, *material.audit_stages]
    requests = (audit_requests if material.audit_files else audit_stages)(tables) if tables else None
    evidence = merge_all(merger, list(filter(is_sliced, signals)), requests, patterns)
    return _gathered(evidence, material.audit_files, patterns, signals)


def gather_capture(capture: Capture, patterns: Sequence[Pattern]) -> Gathered:
    return _gathered(merge_capture(capture, patterns), [*filter(None, [capture.audit])], patterns, capture.signals)


def merge(signals: Sequence[Signal], coverage: Sequence[Coverage]) -> Evidence:
    paths = {signal.citation.file_id: signal.citation.file for signal in signals}
    return gather(Material(signals, coverage, [], [], lambda key: paths.get(key, "")), []).evidence


def _gathered(
    evidence: ClusterEvidence, tables: Sequence[Path], patterns: Sequence[Pattern], logged: Sequence[Signal]
) -> Gathered:
    found = digest(tables, patterns, logged, lambda key: evidence.files[key].path) if tables else None
    return Gathered(evidence, evidence.audit_requests, evidence.advisories, found)
