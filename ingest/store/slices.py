"""Keeps log and audit signals merged, ten minutes to a row, so that an evaluation redoes only what has changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache

import msgspec
from django.db.models import Q, QuerySet

from ingest import models
from ingest.analysis.captures.audit_table import audit_requests, time_span
from ingest.analysis.captures.capture import split_file_id
from ingest.analysis.detectors import node_access
from ingest.analysis.detectors.audit import LOOK_BACK, Rollup, request_signals, rollups
from ingest.analysis.merge.lines import COPIES_WITHIN
from ingest.analysis.merge.logs import Link
from ingest.analysis.merge.merger import Merger
from ingest.formats.clock import add_years
from ingest.formats.compression import zstd
from ingest.formats.logs.lines.apiserver import DENIED, START
from ingest.store.derived_rows import Replacement, rows_of_period
from ingest.store.inserting import ROWS_PER_TRANSACTION, Row, Transaction, prepare_inserts
from ingest.store.loading import StoredEvidence, audit_files
from ingest.store.marks import MARGIN, SLICE, slice_of
from patterns.folds import fold
from patterns.intervals import Intervals
from patterns.releases import RELEASE
from patterns.schema import Pattern
from patterns.signals import Signal, in_time_order

# A longer period is merged in halves, which bounds the memory that it takes.
_SIGNALS_AT_ONCE = 200_000
_SHORTEST_FOLD = 4
# These are few, and are read one by one outside the engine.
_NEVER_FOLDED = (RELEASE, START, node_access.LOOPBACK, node_access.EARLY)

_Summary = tuple[list[Signal], list[Link]]
_SUMMARY = msgspec.msgpack.Decoder(_Summary)
_RUNS = msgspec.msgpack.Decoder(list[list[Signal]])


class Slices:
    def __init__(
        self,
        cluster: models.Cluster,
        stored: StoredEvidence,
        merger: Merger,
        patterns: Sequence[Pattern],
        transaction: Transaction,
    ) -> None:
        self._cluster, self._stored, self._merger = cluster, stored, merger
        self._patterns, self._transaction = patterns, transaction
        self._signals: dict[datetime, list[Signal]] = {}
        self._runs_of = lru_cache(maxsize=8)(self._load_runs)

    @property
    def signals(self) -> list[Signal]:
        """With each long run folded."""
        return [signal for _, signals in sorted(self._signals.items()) for signal in signals]

    @property
    def denials(self) -> list[Signal]:
        return [signal for signal in (*self._merger.unsliced, *self.signals) if signal.kind == DENIED]

    def load(self, outdated: Intervals) -> None:
        for start, summary in self._cluster.slices.values_list("start", "summary").iterator():
            if not outdated.covers(start, start + SLICE):
                signals, links = _SUMMARY.decode(summary)
                self._signals[start] = [item for item in signals if item.citation.file_id in self._stored.files]
                self._merger.streams.unite(links)

    def unfold(self, folded: Signal) -> list[Signal]:
        assert folded.time is not None
        wanted = folded.citation, folded.kind, folded.fields
        return next(
            run
            for run in self._runs_of(slice_of(folded.time))
            if (run[0].citation, run[0].kind, run[0].fields) == wanted
        )

    def merge_again(self, start: datetime, end: datetime) -> None:
        if end - start > SLICE and sum(rows.count() for _, rows in self._logged_rows(start, end)) > _SIGNALS_AT_ONCE:
            self.merge_again(start, middle := slice_of(start + (end - start) / 2))
            self.merge_again(middle, end)
            return
        self._signals = {time: found for time, found in self._signals.items() if not start <= time < end}
        shifts, margin = self._merger.year_shifts, self._margin(start, end)
        logged = [
            signal
            for years, rows in self._logged_rows(start - margin, end + margin)
            for signal in self._stored.signals(rows)
            if shifts.get(signal.citation.file_id, 0) == years
        ]
        audited, counted = self._audited(start, end, logged)
        merged, links = self._merger.merge_sliced(logged, audited)
        self._save(start, end, merged, counted, sorted(links))

    def _margin(self, start: datetime, end: datetime) -> timedelta:
        """An uploaded log may be in local time, so its lines may have copies that are hours away."""
        logs = [span for span in self._merger.file_coverage if span.source.startswith("log:")]
        uploaded = (span for span in logs if not self._stored.files[span.file_id].is_streamed)
        is_here = any(span.start and span.end and span.start < end and span.end >= start for span in uploaded)
        return COPIES_WITHIN if is_here and len(logs) > 1 else MARGIN

    def _logged_rows(self, start: datetime, end: datetime) -> Iterator[tuple[int, QuerySet[models.Signal]]]:
        """A row keeps the year that was guessed for it, so each number of years off needs its own selection."""
        for years in {0, *self._merger.year_shifts.values()}:
            during = Q(time__gte=add_years(start, -years), time__lt=add_years(end, -years))
            yield years, self._stored.signal_rows(sliced=True).filter(during)

    def _audited(self, start: datetime, end: datetime, logged: Sequence[Signal]) -> tuple[list[Signal], list[Rollup]]:
        first, last = (start - LOOK_BACK).replace(tzinfo=None), end.replace(tzinfo=None)
        reaching = {
            split_file_id(span.file_id)[0]
            for span in self._stored.coverage
            if span.source.startswith("audit") and span.end and span.end >= start - LOOK_BACK
        }
        candidates = audit_files(upload for upload in self._stored.uploads if str(upload.pk) in reaching)
        if not (files := [file for file in candidates if time_span(file)[0] < last and time_span(file)[1] >= first]):
            return [], []
        known = [*self.denials, *self._merger.shifted(logged)]
        with audit_requests(files, among=f"received >= '{first}' AND received < '{last}'") as database:
            found = request_signals(database, self._patterns, known, self._merger.path_of)
            return [signal for signal in found if signal.citation.file], rollups(database)

    def _save(
        self, start: datetime, end: datetime, signals: Iterable[Signal], counted: Iterable[Rollup], links: list[Link]
    ) -> None:
        by_slice: dict[datetime, tuple[list[Signal], list[Rollup]]] = defaultdict(lambda: ([], []))
        for signal in in_time_order(signals):
            if signal.time and start <= signal.time < end:
                by_slice[slice_of(signal.time)][0].append(signal)
        for rollup in counted:
            if start <= rollup.time < end:
                by_slice[slice_of(rollup.time)][1].append(rollup)
        sizes = {time: len(signals) + len(counted) for time, (signals, counted) in by_slice.items()}
        for first, last, times in _short_periods(start, end, sizes):
            replacement = rows_of_period(
                first,
                last,
                [signal for time in times for signal in by_slice[time][0]],
                [rollup for time in times for rollup in by_slice[time][1]],
            )
            rows = [self._slice_row(time, by_slice[time][0], links) for time in times if by_slice[time][0]]
            replacement[models.MergedSlice] = Q(start__gte=first, start__lt=last), rows
            replace_rows(self._cluster, replacement, self._transaction)

    def _slice_row(self, start: datetime, signals: Sequence[Signal], links: Sequence[Link]) -> Row:
        alike: dict[tuple[object, ...], list[Signal]] = defaultdict(list)
        for item in signals:
            alike[item.kind, item.origin, item.citation.file_id, item.time_inferred, *item.fields.items()].append(item)
        kept, runs = [], []
        for run in alike.values():
            if len(run) >= _SHORTEST_FOLD and run[0].kind not in _NEVER_FOLDED:
                # The last stays outside, since a finding cites it.
                runs.append(run[:-1])
                run = [fold(run[:-1]), run[-1]]
            kept += run
        self._signals[start] = kept
        streams = {signal.origin.stream for signal in kept}
        own_links = [link for link in links if self._merger.streams.root_of(link[0]) in streams or link[0] in streams]
        return {
            "start": start,
            "summary": msgspec.msgpack.encode((kept, own_links)),
            "runs": zstd.compress(msgspec.msgpack.encode(runs), 1),
        }

    def _load_runs(self, start: datetime) -> list[list[Signal]]:
        return _RUNS.decode(zstd.decompress(self._cluster.slices.values_list("runs", flat=True).get(start=start)))


def replace_rows(cluster: models.Cluster, replacement: Replacement, transaction: Transaction) -> None:
    inserts = [
        insert
        for model, (_, rows) in replacement.items()
        for insert in prepare_inserts(model, rows, cluster_id=cluster.pk)
    ]
    with transaction():
        for model, (which, _) in replacement.items():
            model._default_manager.filter(which, cluster=cluster).delete()
        for insert in inserts:
            insert()


def _short_periods(
    start: datetime, end: datetime, sizes: dict[datetime, int]
) -> Iterator[tuple[datetime, datetime, list[datetime]]]:
    """Divide a period so that each part's rows fit one short transaction. Each comes with its slices."""
    times: list[datetime] = []
    rows = 0
    for time in sorted(sizes):
        if times and rows + sizes[time] > ROWS_PER_TRANSACTION:
            yield start, time, times
            start, times, rows = time, [], 0
        times.append(time)
        rows += sizes[time]
    yield start, end, times
