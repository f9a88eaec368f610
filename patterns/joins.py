"""Pairs one clause's candidate signals with an earlier clause's, by shared keys and by time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from patterns.intervals import Intervals
from patterns.schema import Clause, Window, duration
from patterns.signals import ORIGIN_FIELDS, Evidence, Origin, Signal, Value, in_time_order, time_span

CLOCK_SKEW = timedelta(seconds=2)

Range = tuple[datetime, datetime]


@dataclass(frozen=True)
class Joined:
    partners: list[Signal]
    paired: list[Signal]
    unpaired: list[Signal]
    node_assumed: bool


class Join:
    """Built once per clause, and applied to each episode."""

    def __init__(self, clause: Clause, candidates: Sequence[Signal], evidence: Evidence) -> None:
        self._clause = clause
        self._exact_keys = [name for name in clause.same if name not in ORIGIN_FIELDS]
        self._origin_keys = [name for name in clause.same if name in ORIGIN_FIELDS]
        self._candidates: dict[tuple[Value, ...], list[Signal]] = defaultdict(list)
        for signal in candidates:
            if "" not in (key := self._key(signal)):
                self._candidates[key].append(signal)
        streams: dict[str, list[Range]] = defaultdict(list)
        for span in evidence.coverage:
            if span.origin.stream and span.start and span.end:
                streams[span.origin.stream].append((span.start, span.end))
        self._streams = {stream: Intervals(ranges) for stream, ranges in streams.items()}

    def apply(self, parents: Sequence[Signal]) -> Joined:
        groups: dict[tuple[tuple[Value, ...], tuple[Value, ...], Origin], list[Signal]] = defaultdict(list)
        for parent in parents:
            groups[self._key(parent), tuple(map(parent.get, self._origin_keys)), parent.origin].append(parent)
        span = time_span(parents)
        partners: dict[int, Signal] = {}
        paired: set[int] = set()
        node_assumed = False
        for (key, _, _), group in groups.items():
            alike = [signal for signal in self._candidates.get(key, ()) if self._same_origin(group[0], signal)]
            near, matched = self._near_in_time(group, alike, span)
            partners.update((id(signal), signal) for signal in near)
            paired.update(map(id, matched))
            node_assumed |= any(self._assumes_node(group[0], signal) for signal in near)
        return Joined(
            partners=in_time_order(partners.values()),
            paired=[parent for parent in parents if id(parent) in paired],
            unpaired=[parent for parent in parents if id(parent) not in paired],
            node_assumed=node_assumed,
        )

    def _key(self, signal: Signal) -> tuple[Value, ...]:
        return tuple(map(signal.get, self._exact_keys))

    def _same_origin(self, parent: Signal, candidate: Signal) -> bool:
        for name in self._origin_keys:
            ours, theirs = parent.get(name), candidate.get(name)
            if ours and theirs and ours != theirs:
                return False
        return not (self._assumes_node(parent, candidate) and self._from_another_server(parent.origin, candidate))

    def _assumes_node(self, parent: Signal, candidate: Signal) -> bool:
        one_log = bool(parent.origin.stream) and parent.origin.stream == candidate.origin.stream
        return "node" in self._origin_keys and not one_log and not (parent.get("node") and candidate.get("node"))

    def _from_another_server(self, ours: Origin, candidate: Signal) -> bool:
        """A line that our own log would hold, and does not, was written by another instance of the component."""
        own_log = self._streams.get(ours.stream)
        if not (own_log and candidate.time and candidate.origin.stream):
            return False
        return candidate.origin.component == ours.component and own_log.covers(candidate.time, candidate.time)

    def _near_in_time(
        self, parents: list[Signal], candidates: list[Signal], span: tuple[datetime | None, datetime | None]
    ) -> tuple[list[Signal], list[Signal]]:
        within = self._clause.within
        if within is None or not candidates:
            return candidates, parents if candidates else []
        skew = timedelta() if "node" in self._origin_keys else CLOCK_SKEW
        windows = [window_around(parent, within, span, skew) for parent in parents]
        ranges = [(signal.time, signal.end) if signal.time and signal.end else None for signal in candidates]
        return _touching(candidates, ranges, parents, windows), _touching(parents, windows, candidates, ranges)


def window_around(
    parent: Signal, within: Window, span: tuple[datetime | None, datetime | None], skew: timedelta = timedelta()
) -> Range | None:
    start, end = {"each": (parent.time, parent.end), "first": (span[0], span[0]), "all": span}[within.around]
    if not (parent.time and start and end):
        return None
    return start - duration(within.before) - skew, end + duration(within.after) + skew


def _touching(
    signals: list[Signal], ranges: list[Range | None], others: list[Signal], other_ranges: list[Range | None]
) -> list[Signal]:
    """Keep the signals whose range meets another's. With no clock, sharing a file is the only sign of nearness."""
    intervals = Intervals(filter(None, other_ranges))
    undated_files = {other.citation.file_id for other in others if other.time is None}
    return [
        signal
        for signal, own in zip(signals, ranges, strict=True)
        if (intervals.overlaps(*own) if own else signal.citation.file_id in undated_files)
    ]
