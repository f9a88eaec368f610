"""Finds the periods whose slices are out of date for a reason that no mark gives.

An upload may have been deleted, or another one may have named a log's node or settled its year. So each thing that
slices depend on is remembered as a digest, with the period that it bears on, and compared at the next evaluation.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec

from ingest.analysis.captures.capture import split_file_id
from ingest.analysis.detectors.audit_signals import audit_queries
from ingest.analysis.merge.lines import COPIES_WITHIN
from ingest.analysis.merge.merger import Merger
from ingest.models import Upload
from ingest.store.marks import Period, from_seconds, slice_of
from patterns.schema import Pattern
from patterns.signals import Coverage, Signal

ALL_TIME = datetime(1900, 1, 1, tzinfo=UTC), datetime(2300, 1, 1, tzinfo=UTC)

# Raise it when the merge rule or a slice's format changes, and every cluster is merged afresh.
_VERSION = 1
# A watch is audited when it ends, up to an hour after it was received.
_LONGEST_WATCH = timedelta(hours=1)


class Dependency(NamedTuple):
    digest: str
    start: int
    end: int
    # Its arrival was marked already, so it matters only if it changes or goes.
    is_marked: bool = False


Dependencies = Mapping[str, Dependency]


def changed_periods(before: Mapping[str, Sequence[object]], now: Dependencies) -> list[Period]:
    old = msgspec.convert(before, dict[str, Dependency])
    changed = [item for name, item in old.items() if name not in now or now[name].digest != item.digest]
    changed += [
        item for name, item in now.items() if (old[name].digest != item.digest if name in old else not item.is_marked)
    ]
    return from_seconds((item.start, item.end) for item in changed)


def of_files(merger: Merger, uploads: Iterable[Upload], patterns: Sequence[Pattern]) -> Dependencies:
    readings = {str(upload.pk): upload.reading for upload in uploads}
    found = {"rules": _dependency([_VERSION, audit_queries(patterns)], *ALL_TIME)}
    for key, spans, start, end in _by_file(merger.file_coverage):
        inputs = readings[split_file_id(key)[0]], merger.year_shifts.get(key), [span.origin for span in spans]
        # A batch marks the times that it adds, unless its year had to be put right.
        if merger.files[key].is_streamed and not merger.year_shifts.get(key):
            found[key] = _dependency(inputs, start - _LONGEST_WATCH, end + _LONGEST_WATCH)._replace(is_marked=True)
        else:
            found[key] = _dependency((inputs, start, end), start - COPIES_WITHIN, end + COPIES_WITHIN)
    return found


def of_merging(merger: Merger, denials: Iterable[Signal]) -> Dependencies:
    """What merging one period can reveal about others: whose log a file is, and which reads were denied."""
    found = {}
    for key, spans, start, end in _by_file(merger.file_coverage):
        writers = [
            (origin.component, origin.node) for origin in (merger.streams.resolve(span.origin) for span in spans)
        ]
        if writers != [(span.origin.component, span.origin.node) for span in spans]:
            found[key] = _dependency(writers, start, end)
    audited = max((span.end for span in merger.file_coverage if span.source == "audit" and span.end), default=None)
    firsts: dict[str, datetime] = {}
    for read, time in ((str(denial.get("read")), denial.time) for denial in denials if denial.time):
        firsts[read] = min(time, firsts.get(read, time))
    by_slice = defaultdict(list)
    for read, time in sorted(firsts.items()):
        by_slice[slice_of(time)].append((read, time))
    for start, reads in by_slice.items():
        found[f"denied {start:%F %T}"] = _dependency(reads, start, max(start, audited or start))
    return found


def digest_of(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value), digest_size=8).hexdigest()


def _dependency(inputs: object, start: datetime, end: datetime) -> Dependency:
    return Dependency(digest_of(inputs), int(start.timestamp()), int(end.timestamp()) + 1)


def _by_file(coverage: Iterable[Coverage]) -> Iterator[tuple[str, list[Coverage], datetime, datetime]]:
    """The logs and audit logs that have times, each with its spans, its start and its end."""
    spans: dict[str, list[Coverage]] = defaultdict(list)
    for span in coverage:
        if span.source.startswith(("log:", "audit")) and span.source != "audit:starts" and span.start and span.end:
            spans[span.file_id].append(span)
    for key, found in spans.items():
        yield key, found, min(span.start for span in found if span.start), max(span.end for span in found if span.end)
