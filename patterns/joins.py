"""Pairs one clause's candidate signals with an earlier clause's, by shared keys and by time."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product

from patterns import folds
from patterns.intervals import Intervals
from patterns.schema import Clause, Window, duration
from patterns.signals import ORIGIN_FIELDS, Evidence, Origin, Signal, Value, dated, in_time_order, time_span

CLOCK_SKEW = timedelta(seconds=2)

Range = tuple[datetime, datetime]
Key = tuple[Value, ...]


@dataclass(frozen=True)
class Joined:
    partners: list[Signal]
    paired: list[Signal]
    unpaired: list[Signal]
    node_assumed: bool


class _Timeline:
    """Signals in time order, so that an episode need not look at those of a whole history."""

    def __init__(self) -> None:
        self._dated: list[Signal] = []
        self._undated: list[Signal] = []
        self._starts: list[datetime] = []
        # For each dated signal, the latest end of it and all before it.
        self._reached: list[datetime] = []

    def add(self, signal: Signal) -> None:
        if signal.time and signal.end:
            self._dated.append(signal)
            self._starts.append(signal.time)
            self._reached.append(max([signal.end, *self._reached[-1:]]))
        else:
            self._undated.append(signal)

    def around(self, period: Range | None) -> list[Signal]:
        """At least those that touch the period, and all that have no time."""
        if period is None:
            return [*self._dated, *self._undated]
        first, stop = bisect_left(self._reached, period[0]), bisect_right(self._starts, period[1])
        return [*self._dated[first:stop], *self._undated]


class Join:
    """Built once per clause from its candidates in time order, and applied to each episode."""

    def __init__(self, clause: Clause, candidates: Sequence[Signal], evidence: Evidence) -> None:
        self._clause, self._evidence = clause, evidence
        self._exact_keys = [name for name in clause.same if name not in ORIGIN_FIELDS]
        self._origin_keys = [name for name in clause.same if name in ORIGIN_FIELDS]
        # By exact key, and then by place: the values of the origin's fields, any of which may be unknown.
        self._candidates: dict[Key, dict[Key, _Timeline]] = defaultdict(lambda: defaultdict(_Timeline))
        for signal in candidates:
            if "" not in (key := self._key(signal)):
                self._candidates[key][self._place(signal)].add(signal)
        streams: dict[str, list[Range]] = defaultdict(list)
        for span in evidence.coverage:
            if span.origin.stream and span.start and span.end:
                streams[span.origin.stream].append((span.start, span.end))
        self._streams = {stream: Intervals(ranges) for stream, ranges in streams.items()}

    def apply(self, parents: Sequence[Signal], allowed: Mapping[str, set[Value]]) -> Joined:
        """`allowed` limits fields to the values that other clauses found. An unknown value passes."""
        groups: dict[tuple[Key, Key, Key], list[Signal]] = defaultdict(list)
        for parent in parents:
            # A parent's own log matters only in telling one node's lines from another's.
            log = (parent.origin.stream, parent.origin.component) if "node" in self._origin_keys else ()
            groups[self._key(parent), self._place(parent), log].append(parent)
        span = time_span(parents)
        reach = self._reach(span)
        partners: dict[int, Signal] = {}
        paired: set[int] = set()
        node_assumed = False
        for (key, place, _), group in groups.items():
            alike = [signal for signal in self._at_place(key, place, reach) if not self._is_elsewhere(group[0], signal)]
            for name, values in allowed.items():
                alike = [signal for signal in alike if "" in values or signal.get(name) in (*values, "")]
            near, matched = self._near_in_time(group, alike, span)
            partners.update((id(signal), signal) for signal in near)
            paired.update(map(id, matched))
            node_assumed |= any(self._assumes_node(group[0], signal) for signal in near)
        return Joined(
            partners=self._latest(in_time_order(partners.values())),
            paired=[parent for parent in parents if id(parent) in paired],
            unpaired=[parent for parent in parents if id(parent) not in paired],
            node_assumed=node_assumed,
        )

    def _latest(self, partners: list[Signal]) -> list[Signal]:
        _, end = time_span(partners)
        if not (self._clause.latest and end):
            return partners
        self._evidence.want_unfolded(folds.spanning(partners, end - duration(self._clause.latest)))
        return [signal for signal in partners if signal.end and end - signal.end <= duration(self._clause.latest)]

    def _key(self, signal: Signal) -> Key:
        return tuple(map(signal.get, self._exact_keys))

    def _place(self, signal: Signal) -> Key:
        return tuple(signal.get(name) or "" for name in self._origin_keys)

    def _reach(self, span: tuple[datetime | None, datetime | None]) -> Range | None:
        """A period that holds every window around signals of this span."""
        within, (start, end) = self._clause.within, span
        if not (within and start and end):
            return None
        before, after = (max(duration(side), timedelta()) + CLOCK_SKEW for side in (within.before, within.after))
        return start - before, end + after

    def _at_place(self, key: Key, place: Key, reach: Range | None) -> list[Signal]:
        """The candidates whose place agrees with this one wherever both are known."""
        by_place = self._candidates.get(key, {})
        if all(place):
            places: Iterable[Key] = product(*((value, "") for value in place))
        else:
            places = (other for other in by_place if all(map(_agree, place, other)))
        return [signal for other in places if other in by_place for signal in by_place[other].around(reach)]

    def _is_elsewhere(self, parent: Signal, candidate: Signal) -> bool:
        return self._assumes_node(parent, candidate) and self._from_another_server(parent.origin, candidate)

    def _assumes_node(self, parent: Signal, candidate: Signal) -> bool:
        one_log = bool(parent.origin.stream) and parent.origin.stream == candidate.origin.stream
        return "node" in self._origin_keys and not one_log and not (parent.get("node") and candidate.get("node"))

    def _from_another_server(self, ours: Origin, candidate: Signal) -> bool:
        """A line that our own log would hold, and does not, was written by another instance of the component."""
        own_log = self._streams.get(ours.stream)
        if not (own_log and candidate.time and candidate.origin.stream) or candidate.origin.component != ours.component:
            return False
        self._evidence.want_unfolded(folds.partly_inside([candidate], own_log))
        return own_log.covers(candidate.time, candidate.time)

    def _near_in_time(
        self, parents: list[Signal], candidates: list[Signal], span: tuple[datetime | None, datetime | None]
    ) -> tuple[list[Signal], list[Signal]]:
        within = self._clause.within
        if within is None or not candidates:
            return candidates, parents if candidates else []
        skew = timedelta() if "node" in self._origin_keys else CLOCK_SKEW
        windows = [window_around(parent, within, span, skew) for parent in parents]
        ranges = [(signal.time, signal.end) if signal.time and signal.end else None for signal in candidates]
        before, after = duration(within.before), duration(within.after)
        around_parents = _Neighbours(parents, windows, before >= after, after >= before)
        near = _touching(candidates, ranges, around_parents)
        matched = _touching(parents, windows, _Neighbours(candidates, ranges, after >= before, before >= after))
        self._evidence.want_unfolded(folds.partly_inside(near, around_parents.intervals))
        if within.around == "each":
            self._evidence.want_unfolded(_unevenly_paired(matched, near, before + skew, after + skew))
        return near, matched


def _unevenly_paired(
    parents: list[Signal], partners: list[Signal], before: timedelta, after: timedelta
) -> list[Signal]:
    """The folds that may hold both signals that have a partner and signals that have none."""
    found = list(folds.with_pause_over([*parents, *partners], before + after))
    if any(folds.folds_among(parents)):
        reach = Intervals((start - after, end + before) for _, start, end in dated(partners))
        found += folds.partly_inside(parents, reach)
    return found


def _agree(ours: Value, theirs: Value) -> bool:
    return ours == theirs or not (ours and theirs)


def window_around(
    parent: Signal, within: Window, span: tuple[datetime | None, datetime | None], skew: timedelta = timedelta()
) -> Range | None:
    start, end = {"each": (parent.time, parent.end), "first": (span[0], span[0]), "all": span}[within.around]
    if not (parent.time and start and end):
        return None
    return start - duration(within.before) - skew, end + duration(within.after) + skew


class _Neighbours:
    """One side of a join. With no clock, sharing a file and the order of its lines are the only signs of nearness."""

    def __init__(self, signals: list[Signal], ranges: list[Range | None], reach_up: bool, reach_down: bool) -> None:
        self.intervals = Intervals(filter(None, ranges))
        self._lines: dict[str, tuple[float, float]] = {}
        for citation in (signal.citation for signal in signals if signal.time is None):
            first, last = self._lines.get(citation.file_id, (citation.line, citation.line))
            self._lines[citation.file_id] = (
                -math.inf if reach_up else min(first, citation.line),
                math.inf if reach_down else max(last, citation.line),
            )

    def reach(self, signal: Signal, own: Range | None) -> bool:
        if own:
            return self.intervals.overlaps(*own)
        first, last = self._lines.get(signal.citation.file_id, (1, 0))
        return first <= signal.citation.line <= last


def _touching(signals: list[Signal], ranges: list[Range | None], others: _Neighbours) -> list[Signal]:
    return [signal for signal, own in zip(signals, ranges, strict=True) if others.reach(signal, own)]
