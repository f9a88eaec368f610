"""Runs a draft on stored uploads, newest first, for a bounded time. It stores nothing."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from msgspec.structs import replace

from ingest import models
from ingest.analysis.assembling import best_copies
from ingest.analysis.capture import file_id
from ingest.analysis.matching import MATCHED_FACTS, Material, find, gather
from ingest.current_state import current_facts
from ingest.parsers.clock import add_years
from ingest.parsers.files import FileParser
from ingest.parsers.framing import hides_text
from ingest.parsers.logs import spellings
from ingest.parsers.output import ApiObject, FileOutput
from ingest.readers.layouts import place
from ingest.readers.text import Block
from ingest.rows import load_coverage, load_signals
from ingest.storage import Texts, local_path, open_texts
from patterns.findings import Finding
from patterns.schema import Pattern, as_list
from patterns.signals import Signal

MOST_UPLOADS = 25
MOST_SECONDS = 10.0
MOST_MATCHES = 20


@dataclass
class Preview:
    stored_uploads: int
    uploads: int = 0
    clusters: int = 0
    # Of text that was searched for the draft's own signals.
    size: int = 0
    # The upload in which the time ran out.
    unfinished: models.Upload | None = None
    found: int = 0
    matches: list[tuple[models.Cluster, Finding]] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        return self.uploads == self.stored_uploads


def preview(pattern: Pattern) -> Preview:
    stored = models.Upload.objects.filter(included=True).select_related("cluster").order_by("-created")
    result, deadline = Preview(stored.count()), time.monotonic() + MOST_SECONDS
    by_cluster: dict[models.Cluster, list[models.Upload]] = {}
    for upload in stored[:MOST_UPLOADS]:
        by_cluster.setdefault(upload.cluster, []).append(upload)
    with open_texts() as texts:
        scan = _Scan(pattern, texts, deadline)
        for cluster, uploads in by_cluster.items():
            read: list[models.Upload] = []
            signals: list[Signal] = []
            for upload in uploads:
                if time.monotonic() > deadline:
                    break
                read.append(upload)
                signals += scan.signals(upload)
                if scan.ran_out:
                    result.unfinished = upload
                else:
                    result.uploads += 1
            if read:
                findings = _match(pattern, read, signals, texts)
                result.clusters, result.found = result.clusters + 1, result.found + len(findings)
                result.matches += [(cluster, item) for item in findings[: MOST_MATCHES - len(result.matches)]]
    result.size = scan.size
    return result


def _match(pattern: Pattern, uploads: Sequence[models.Upload], own: Sequence[Signal], texts: Texts) -> list[Finding]:
    files = models.SourceFile.objects.filter(upload__in=uploads).values_list("upload", "number", "path")
    paths = {file_id(str(upload), number): path for upload, number, path in files}
    # An earlier version of the pattern may have left signals of the same kinds.
    kinds = pattern.signals.kinds()
    stored = [signal for signal in load_signals(uploads, paths.__getitem__) if signal.kind not in kinds]
    facts = current_facts(MATCHED_FACTS, uploads)
    audit_files = [local_path(str(upload.audit)) for upload in uploads if upload.audit]
    material = Material([*stored, *own], load_coverage(uploads), facts, audit_files, paths.__getitem__)
    return find(gather(material, [pattern]).evidence, [pattern], texts.by_id)


class _Scan:
    """Finds a draft's own log and event signals in stored text. Only a file that may hold one is parsed."""

    def __init__(self, pattern: Pattern, texts: Texts, deadline: float) -> None:
        self._pattern, self._texts, self._deadline = pattern, texts, deadline
        words = [text for rule in pattern.signals.logs for text in as_list(rule.literal)]
        words += [text for rule in pattern.signals.events for text in as_list(rule.reason)]
        self._needles = spellings(words)
        self.size = 0
        self.ran_out = False

    def signals(self, upload: models.Upload) -> list[Signal]:
        if not self._needles:
            return []
        parser = FileParser([self._pattern], lambda row: None, settings.LIMITS, upload.as_of or upload.created)
        signals: list[Signal] = []
        copies: list[ApiObject] = []
        for file in upload.files.filter(status="read").order_by("number").iterator():
            if self._may_hold(file):
                placement = place(file.path)
                output = FileOutput(
                    file.path, file.number, file_id(str(upload.pk), file.number), placement.origin, None
                )
                parser.parse(self._in_time(self._texts.of(file).blocks()), output, is_log=placement.is_log)
                signals += _as_stored(output, file)
                copies += map(ApiObject._make, output.objects)
            if self.ran_out:
                break
            self.size += file.size
        signals += [signal for copy in best_copies(copies) for signal in copy.signals]
        return [signal for signal in signals if signal.kind in self._pattern.signals.kinds()]

    def _may_hold(self, file: models.SourceFile) -> bool:
        return any(
            hides_text(block.data) or any(needle in block.data for needle in self._needles)
            for block in self._in_time(self._texts.of(file).blocks())
        )

    def _in_time(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            if time.monotonic() > self._deadline:
                self.ran_out = True
                return
            yield block


def _as_stored(output: FileOutput, file: models.SourceFile) -> Iterator[Signal]:
    """Give signals the year and the node that the file got from the rest of its upload."""
    start = min((span.start for span in output.coverage if span.start), default=None)
    years = file.start.year - start.year if file.start and start else 0
    for signal in output.signals:
        origin = signal.origin
        if file.pod and origin.pod == output.origin.pod:
            origin = replace(origin, node=origin.node or file.node, component=origin.component or file.component)
        times = {name: when and add_years(when, years) for name, when in (("time", signal.time), ("end", signal.end))}
        yield replace(signal, origin=origin, **times)
