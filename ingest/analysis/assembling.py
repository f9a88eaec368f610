"""Puts the parts of an upload together into a capture, which is the same however many parts there were."""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis.audit_table import keep_last_stages
from ingest.analysis.capture import Capture, file_id
from ingest.analysis.parts import FileResult, Input, Part
from ingest.analysis.years import align_years
from ingest.facts import ClusterVersion, Container, ObjectStatus, Pod
from ingest.parsers.event_summaries import without_repeated_summaries
from ingest.parsers.output import ApiObject, Problem
from patterns.signals import Coverage, Origin


class PartsDisagreeError(Exception):
    """The shares did not see the same files, so something changed them while they were read."""


def assemble(capture_id: str, parts: Sequence[Part], folder: Path, *, to_store: bool = True) -> Capture:
    capture = Capture(capture_id, pack=parts[0].pack if len(parts) == 1 else folder / "joined.pack")
    results = _in_order(parts, [0] if len(parts) == 1 else _join_packs(parts, capture.pack))
    stages = [part.audit_stages for part in parts if part.audit_stages]
    if stages and to_store:
        capture.audit = keep_last_stages(stages, folder / "audit.parquet")
    else:
        capture.audit_stages = stages
    for result in results:
        capture.files.append(result.record)
        capture.problems += result.problems
        capture.signals += result.signals
        capture.coverage += result.coverage
    for copy in best_copies(ApiObject._make(copy) for result in results for copy in result.objects):
        capture.facts += copy.facts
        capture.signals += copy.signals
    capture.captured_at = max((time for result in results for time in result.captured), default=None)
    capture.signals, capture.coverage = align_years(capture.signals, capture.coverage, capture.captured_at)
    _report_useless_inputs(capture, parts[0].contents.inputs)
    _name_nodes(capture)
    _describe_files(capture)
    _check_cluster_ids(capture)
    _extend_current_logs(capture, results)
    return capture


def best_copies(copies: Iterable[ApiObject]) -> Iterable[ApiObject]:
    """Of each object, the copy of the highest rank, and among equals the first."""
    best: dict[tuple[str, str], ApiObject] = {}
    for copy in copies:
        if copy.identity not in best or copy.rank > best[copy.identity].rank:
            best[copy.identity] = copy
    return _without_lesser_copies(without_repeated_summaries(list(best.values())))


def _without_lesser_copies(copies: list[ApiObject]) -> list[ApiObject]:
    """A row or a description has no UID, and perhaps no namespace, so it is matched to a fuller copy by name."""
    statuses = [(copy, fact) for copy in copies for fact in copy.facts if isinstance(fact, ObjectStatus)]
    fullest: dict[tuple[str, str, str], tuple[int, ...]] = {}
    for copy, status in statuses:
        for namespace in (status.namespace, ""):
            key = status.kind, namespace, status.name
            fullest[key] = max(copy.rank[:2], fullest.get(key, copy.rank[:2]))
    lesser = {
        copy.identity
        for copy, status in statuses
        if min(copy.rank) < 0 and copy.rank[:2] < fullest[status.kind, status.namespace, status.name]
    }
    return [copy for copy in copies if copy.identity not in lesser]


def _join_packs(parts: Sequence[Part], joined: Path) -> list[int]:
    """Return where each part's pack begins."""
    offsets = []
    with joined.open("wb") as target:
        for part in parts:
            offsets.append(target.tell())
            with part.pack.open("rb") as source:
                shutil.copyfileobj(source, target, 1024**2)
    return offsets


def _in_order(parts: Sequence[Part], offsets: Sequence[int]) -> list[FileResult]:
    by_number: dict[int, list[FileResult]] = defaultdict(list)
    for part, offset in zip(parts, offsets, strict=True):
        for result in part.contents.files:
            blocks = [(line, start + offset, length) for line, start, length in result.record.blocks]
            by_number[result.record.number].append(replace(result, record=replace(result.record, blocks=blocks)))
    inputs = parts[0].contents.inputs
    is_whole = all(
        len(found) == (len(parts) if any(item.is_stripe for item in found) else 1) for found in by_number.values()
    )
    is_all = len(by_number) == (inputs[-1].end if inputs else 0)
    if not (is_whole and is_all and all(part.contents.inputs == inputs for part in parts)):
        raise PartsDisagreeError("The files changed while they were being read.")
    return [_join_stripes(found) if found[0].is_stripe else found[0] for _, found in sorted(by_number.items())]


def _join_stripes(stripes: Sequence[FileResult]) -> FileResult:
    spans: dict[tuple[str, Origin], Coverage] = {}
    for span in (span for stripe in stripes for span in stripe.coverage):
        known = spans.get((span.source, span.origin), span)
        spans[span.source, span.origin] = replace(
            known,
            start=min(filter(None, (known.start, span.start)), default=None),
            end=max(filter(None, (known.end, span.end)), default=None),
        )
    records = [stripe.record for stripe in stripes]
    record = replace(
        next((record for record in records if record.status == "read"), records[0]),
        size=sum(record.size for record in records),
        lines=sum(record.lines for record in records),
        blocks=sorted(block for record in records for block in record.blocks),
    )
    # The first share reports damage to the stream, which follows any fault of the line that it cut.
    problems = [problem for stripe in reversed(stripes) for problem in stripe.problems]
    problems.sort(key=lambda problem: problem.line or float("inf"))
    return replace(stripes[0], record=record, problems=problems, coverage=list(spans.values()))


def _report_useless_inputs(capture: Capture, inputs: Sequence[Input]) -> None:
    """An input that gives nothing at all is always listed as a problem."""
    troubled = {problem.file_number for problem in capture.problems}
    for given in inputs:
        files = capture.files[given.first : given.end]
        if all(file.status == "skipped" and file.number not in troubled for file in files):
            reason = f"None of its {len(files):,} files is one that can be analysed."
            capture.problems.append(Problem(given.name, None, reason if files[1:] else files[0].detail, given.first))
    capture.problems.sort(key=lambda problem: problem.file_number)


def _name_nodes(capture: Capture) -> None:
    """A container's log names its pod, and the pod list names the pod's node."""
    known = {(item.namespace, item.name): Origin("", item.node, item.namespace, item.name) for item in capture.all(Pod)}
    known |= {("", name): origin for (_, name), origin in known.items()}
    for item in capture.all(Container):
        known.setdefault(("", f"{item.pod}-{item.name}"), Origin(item.name, item.node, item.namespace, item.pod))

    def located(origin: Origin) -> Origin:
        if not (pod := known.get((origin.namespace, origin.pod))):
            return origin
        return replace(
            pod, component=pod.component or origin.component, node=pod.node or origin.node, stream=origin.stream
        )

    capture.signals = [replace(signal, origin=located(signal.origin)) for signal in capture.signals]
    capture.coverage = [replace(span, origin=located(span.origin)) for span in capture.coverage]


def _describe_files(capture: Capture) -> None:
    for span in capture.coverage:
        file, origin = capture.file(span.file_id), span.origin
        capture.files[file.number] = replace(
            file,
            component=file.component or origin.component,
            node=file.node or origin.node,
            namespace=origin.namespace,
            pod=origin.pod,
            start=min(filter(None, (file.start, span.start)), default=None),
            end=max(filter(None, (file.end, span.end)), default=None),
        )


def _check_cluster_ids(capture: Capture) -> None:
    if len(uids := capture.cluster_uids) > 1:
        version = next(item for item in capture.all(ClusterVersion) if item.cluster_uid == uids[-1])
        message = f"These files come from different clusters ({', '.join(uids)}), and were read as if from one."
        capture.problems.append(Problem(capture.files[version.file].path, version.line, message, version.file))


def _extend_current_logs(capture: Capture, results: Sequence[FileResult]) -> None:
    """A running container's silence, from its last line until collection began, is evidence too."""
    if not (began := min((time for result in results for time in result.captured), default=None)):
        return
    current = {file_id(capture.id, result.record.number) for result in results if result.is_current}
    running = {(item.namespace, item.pod, item.name) for item in capture.all(Container) if item.state == "running"}
    for index, span in enumerate(capture.coverage):
        origin = span.origin
        is_live = span.file_id in current and (origin.namespace, origin.pod, origin.component) in running
        if is_live and span.end and span.end < began:
            capture.coverage[index] = replace(span, end=began)
