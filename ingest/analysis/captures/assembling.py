"""Puts the partitions of an upload together into a capture, which is the same however many there were."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis.captures.audit_table import keep_last_stages
from ingest.analysis.captures.capture import Capture, FileRecord, file_id, split_file_id
from ingest.analysis.merge.bundles import dated_by_bundle
from ingest.analysis.merge.files import describe_capture
from ingest.analysis.merge.logs import extend_current_logs, pod_locator
from ingest.analysis.merge.objects import CurrentCopies, current_observations, distinct_object_signals
from ingest.analysis.merge.years import shift_coverage, shift_signals, year_shifts
from ingest.formats.facts import ClusterVersion, Container, Pod
from ingest.formats.output import Problem
from patterns.signals import Coverage, Origin


class PartsDisagreeError(Exception):
    """The partitions did not see the same files, so something changed them while they were read."""


def assemble(capture_id: str, parts: Sequence[Capture], folder: Path, *, to_store: bool = True) -> Capture:
    capture = _joined(capture_id, parts, folder)
    if capture.audit_stages and to_store:
        capture.audit, capture.audit_stages = keep_last_stages(capture.audit_stages, folder / "audit.parquet"), []
    capture.files = [file for item in capture.inputs for file in dated_by_bundle(capture.files[item.first : item.end])]
    capture.captured_at = max((file.captured_at for file in capture.files if file.captured_at), default=None)
    _report_useless_inputs(capture)
    # The merge rule is applied to the upload alone, for its receipt and its own pages, and later to the whole cluster.
    files = describe_capture(capture, datetime.now(UTC))
    capture.observations = current_observations(capture.observations, files)
    capture.facts = [fact for observation in capture.observations for fact in observation.facts]
    shifts = year_shifts(capture.coverage, files=files)
    located = pod_locator(capture.all(Pod), capture.all(Container))
    signals = distinct_object_signals(capture.signals, CurrentCopies(capture.observations, files).holds, files)
    capture.signals = [replace(signal, origin=located(signal.origin)) for signal in shift_signals(signals, shifts)]
    coverage = [replace(span, origin=located(span.origin)) for span in shift_coverage(capture.coverage, shifts)]
    capture.files = described_by_coverage(capture.files, coverage)
    capture.coverage = extend_current_logs(coverage, files, [(capture.id, item) for item in capture.all(Container)])
    _check_cluster_ids(capture)
    return capture


def joined_coverage(coverage: Iterable[Coverage]) -> list[Coverage]:
    """Make one span of those that pieces of one file give for one source and writer."""
    spans: dict[tuple[str, str, Origin], Coverage] = {}
    for span in coverage:
        known = spans.get(key := (span.file_id, span.source, span.origin), span)
        spans[key] = replace(
            known,
            start=min(filter(None, (known.start, span.start)), default=None),
            end=max(filter(None, (known.end, span.end)), default=None),
        )
    return list(spans.values())


def described_by_coverage(files: Iterable[FileRecord], coverage: Iterable[Coverage]) -> list[FileRecord]:
    """Give each file its writer and its times."""
    described = {file.number: file for file in files}
    for span in coverage:
        file, origin = described[split_file_id(span.file_id)[1]], span.origin
        described[file.number] = replace(
            file,
            component=file.component or origin.component,
            node=file.node or origin.node,
            namespace=origin.namespace,
            pod=origin.pod,
            start=min(filter(None, (file.start, span.start)), default=None),
            end=max(filter(None, (file.end, span.end)), default=None),
        )
    return list(described.values())


def _joined(capture_id: str, parts: Sequence[Capture], folder: Path) -> Capture:
    pack = parts[0].pack if len(parts) == 1 else folder / "joined.pack"
    files = _files_in_order(parts, [0] if len(parts) == 1 else _join_packs(parts, pack))
    numbers = {file_id(capture_id, file.number): file.number for file in files}
    divided = set(parts[0].divided_files)
    coverage = sorted((span for part in parts for span in part.coverage), key=lambda span: numbers[span.file_id])
    # The first partition reports damage to a divided file's stream, which follows any fault of the line that it cut.
    problems = [problem for part in reversed(parts) for problem in part.problems]
    problems.sort(key=lambda problem: (problem.file_number, problem.file_number in divided and (problem.line or 2**63)))
    return Capture(
        capture_id,
        pack,
        files=files,
        problems=problems,
        signals=sorted(
            (item for part in parts for item in part.signals), key=lambda item: numbers[item.citation.file_id]
        ),
        coverage=joined_coverage(coverage),
        audit_stages=[path for part in parts for path in part.audit_stages],
        observations=[observation for part in parts for observation in part.observations],
        inputs=parts[0].inputs,
    )


def _join_packs(parts: Sequence[Capture], joined: Path) -> list[int]:
    """Return where each partition's pack begins."""
    offsets = []
    with joined.open("wb") as target:
        for part in parts:
            offsets.append(target.tell())
            with part.pack.open("rb") as source:
                shutil.copyfileobj(source, target, 1024**2)
    return offsets


def _files_in_order(parts: Sequence[Capture], offsets: Sequence[int]) -> list[FileRecord]:
    by_number: dict[int, list[FileRecord]] = defaultdict(list)
    for part, offset in zip(parts, offsets, strict=True):
        for file in part.files:
            blocks = [(line, start + offset, length) for line, start, length in file.blocks]
            by_number[file.number].append(replace(file, blocks=blocks))
    inputs, divided = parts[0].inputs, {number for part in parts for number in part.divided_files}
    is_whole = all(len(found) == (len(parts) if number in divided else 1) for number, found in by_number.items())
    is_all = len(by_number) == (inputs[-1].end if inputs else 0)
    if not (is_whole and is_all and all(part.inputs == inputs for part in parts)):
        raise PartsDisagreeError("The files changed while they were being read.")
    return [_join_records(found) if number in divided else found[0] for number, found in sorted(by_number.items())]


def _join_records(records: Sequence[FileRecord]) -> FileRecord:
    return replace(
        next((record for record in records if record.status == "read"), records[0]),
        size=sum(record.size for record in records),
        lines=sum(record.lines for record in records),
        blocks=sorted(block for record in records for block in record.blocks),
    )


def _report_useless_inputs(capture: Capture) -> None:
    """An input that gives nothing at all is always listed as a problem."""
    troubled = {problem.file_number for problem in capture.problems}
    for given in capture.inputs:
        files = capture.files[given.first : given.end]
        if all(file.status == "skipped" and file.number not in troubled for file in files):
            reason = f"None of its {len(files):,} files is one that can be analysed."
            capture.problems.append(Problem(given.name, None, reason if files[1:] else files[0].detail, given.first))
    capture.problems.sort(key=lambda problem: problem.file_number)


def _check_cluster_ids(capture: Capture) -> None:
    if len(uids := capture.cluster_uids) > 1:
        version = next(item for item in capture.all(ClusterVersion) if item.cluster_uid == uids[-1])
        message = f"These files come from different clusters ({', '.join(uids)}), and were read as if from one."
        capture.problems.append(Problem(capture.files[version.file].path, version.line, message, version.file))
