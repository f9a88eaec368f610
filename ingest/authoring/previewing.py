"""Runs a draft on stored uploads, newest first, for a bounded time. It stores nothing."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from msgspec.structs import replace

from ingest import models
from ingest.analysis.captures.audit_table import audit_requests
from ingest.analysis.captures.capture import file_id
from ingest.analysis.evaluation import find, merge_all
from ingest.analysis.merge.merger import is_sliced
from ingest.formats.clock import add_years
from ingest.formats.files import FileParser
from ingest.formats.layouts import place
from ingest.formats.logs.framing import hides_text
from ingest.formats.logs.reader import spellings
from ingest.formats.output import FileOutput
from ingest.formats.text import Block
from ingest.storage import Texts, open_texts
from ingest.store.loading import StoredEvidence, audit_files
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
    stored = StoredEvidence(uploads)
    # An earlier version of the pattern may have left signals of the same kinds.
    rows = models.Signal.objects.filter(upload__in=uploads).exclude(kind__in=pattern.signals.kinds())
    signals = [*stored.signals(rows), *(signal for signal in own if signal.citation.file_id in stored.files)]
    merger = stored.merger([signal for signal in signals if not is_sliced(signal)])
    requests = audit_requests(files) if (files := audit_files(uploads)) else None
    return find(merge_all(merger, list(filter(is_sliced, signals)), requests, [pattern]), [pattern], texts.by_id)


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
        for file in upload.files.filter(status="read").order_by("number").iterator():
            if self._may_hold(file):
                placement = place(file.path)
                output = FileOutput(
                    file.path, file.number, file_id(str(upload.pk), file.number), placement.origin, None
                )
                parser.parse(self._in_time(self._texts.of(file).blocks()), output, is_log=placement.is_log)
                signals += _as_stored(output, file)
            if self.ran_out:
                break
            self.size += file.size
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
    yield from (signal for signal in output.signals if signal.api_object)
    for signal in (signal for signal in output.signals if not signal.api_object):
        origin = signal.origin
        if file.pod and origin.pod == output.origin.pod:
            origin = replace(origin, node=origin.node or file.node, component=origin.component or file.component)
        times = {name: when and add_years(when, years) for name, when in (("time", signal.time), ("end", signal.end))}
        yield replace(signal, origin=origin, **times)
