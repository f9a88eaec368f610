"""Answers one clause: the signal is there, it is not there, or we could not have seen it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fnmatch import fnmatchcase
from typing import Literal

from patterns.fields import passes
from patterns.intervals import Intervals
from patterns.joins import Join, Joined, window_around
from patterns.schema import Clause, Share, as_list, duration
from patterns.signals import ORIGIN_FIELDS, Coverage, Evidence, Origin, Signal, Value, in_time_order, time_span, total

Status = Literal["met", "contradicted", "not_collected"]

# A rotated log and its successor leave a small gap in which nothing was written.
_ROTATION_GAP = timedelta(seconds=5)


@dataclass
class Answer:
    """`holds` is None where the evidence cannot tell. `kept` are the joined clause's signals for which it holds."""

    clause: Clause
    holds: bool | None
    signals: list[Signal] = field(default_factory=list)
    kept: list[Signal] = field(default_factory=list)
    node_assumed: bool = False
    # The symptom is in a paste, which holds less of it than a whole log must.
    is_short: bool = False

    @property
    def status(self) -> Status:
        """The answer as it bears on the pattern: a refuting clause that holds contradicts it."""
        if self.holds is None:
            return "not_collected"
        return "met" if self.holds != (self.clause.role == "refuting") else "contradicted"

    @property
    def found(self) -> bool:
        return self.holds is not None and self.holds != self.clause.absent


def candidates(clause: Clause, evidence: Evidence) -> list[Signal]:
    return in_time_order(
        signal for kind in as_list(clause.signal) for signal in evidence.signals(kind) if passes(signal, clause.where)
    )


def amount(clause: Clause, signals: Sequence[Signal]) -> int:
    return len({signal.get(clause.distinct) for signal in signals} - {""}) if clause.distinct else total(signals)


def enough(clause: Clause, signals: Sequence[Signal]) -> bool:
    if clause.one_suffices and any(passes(signal, clause.one_suffices) for signal in signals):
        return True
    return amount(clause, signals) >= clause.at_least and _lasts(clause, signals)


def enough_for_paste(clause: Clause, signals: Sequence[Signal]) -> bool:
    return amount(clause, signals) >= clause.at_least_in_paste


def _lasts(clause: Clause, signals: Sequence[Signal]) -> bool:
    if clause.lasts is None:
        return True
    start, end = time_span(signals)
    return bool(start and end and end - start >= duration(clause.lasts))


class Question:
    """A clause, prepared against one cluster's evidence."""

    def __init__(self, clause: Clause, evidence: Evidence) -> None:
        self.clause = clause
        self._evidence = evidence
        self._join = Join(clause, candidates(clause, evidence), evidence)
        self._coverage = [
            span for span in evidence.coverage if any(fnmatchcase(span.source, source) for source in clause.sources)
        ]
        self._by_origin: dict[Origin, tuple[list[Coverage], Intervals]] = {}

    def ask(self, parents: Sequence[Signal], allowed: Mapping[str, set[Value]]) -> Answer:
        if not parents:
            return Answer(self.clause, None)
        joined = self._join.apply(parents, allowed)
        span = time_span(parents)
        if self.clause.absent:
            return self._absence(joined, span)
        holds: bool | None = True
        if self.clause.share:
            holds = self._share(self.clause.share, joined.partners, parents)
        elif not enough(self.clause, joined.partners):
            is_cut_short = self._evidence.is_paste and joined.partners and self.clause.role == "required"
            holds = False if not is_cut_short and all(self._looked(parent, span) for parent in parents) else None
        return Answer(self.clause, holds, joined.partners, joined.paired if holds else [], joined.node_assumed)

    def _absence(self, joined: Joined, span: tuple[datetime | None, datetime | None]) -> Answer:
        if not joined.unpaired:
            return Answer(self.clause, False, joined.partners, node_assumed=joined.node_assumed)
        proven = [parent for parent in joined.unpaired if self._looked(parent, span)]
        return Answer(self.clause, True if proven else None, kept=proven or joined.unpaired)

    def _share(self, share: Share, signals: Sequence[Signal], parents: Sequence[Signal]) -> bool | None:
        span = time_span(parents)
        window = window_around(parents[0], self.clause.within, span) if self.clause.within else None
        showing = {signal.origin.node for signal in signals} - {""}
        seen = showing | {
            coverage.origin.node
            for coverage in self._coverage_for(_place(parents[0]))[0]
            if coverage.origin.node and (window is None or _reaches(coverage, *window))
        }
        if len(seen) < 2 or not showing:
            return None
        return share.at_least <= len(showing) / len(seen) <= share.at_most

    def _looked(self, parent: Signal, span: tuple[datetime | None, datetime | None]) -> bool:
        within, covered = self.clause.within, self.clause.covered
        spans, intervals = self._coverage_for(_place(parent))
        if within is None or covered == "any":
            return bool(spans)
        if not (window := window_around(parent, within, span)):
            # With no clock, a file vouches for nothing but the moment of its own line.
            return covered == "0s" and any(coverage.file_id == parent.citation.file_id for coverage in spans)
        start, end = window
        if parent.longest_pause is not None and within.around == "each" and intervals.covers_only_part(start, end):
            self._evidence.want_unfolded([parent])
        if covered == "part":
            return intervals.overlaps(start, end)
        if covered != "window":
            # The window's shorter side is only slack, which a log that ends in the crash could never cover.
            before, after, needed = duration(within.before), duration(within.after), duration(covered)
            start += before - min(before, needed) if before >= after else before
            end -= after - min(after, needed) if after >= before else after
        return intervals.covers(start, end)

    def _coverage_for(self, origin: Origin) -> tuple[list[Coverage], Intervals]:
        if origin not in self._by_origin:
            spans = [coverage for coverage in self._coverage if self._speaks_for(coverage, origin)]
            ranges = ((coverage.start, coverage.end) for coverage in spans if coverage.start and coverage.end)
            self._by_origin[origin] = spans, Intervals(ranges, _ROTATION_GAP)
        return self._by_origin[origin]

    def _speaks_for(self, coverage: Coverage, origin: Origin) -> bool:
        theirs = coverage.origin
        for name in {"node", "namespace", "component"}.intersection(self.clause.same):
            if getattr(theirs, name) and getattr(origin, name) and getattr(theirs, name) != getattr(origin, name):
                return False
        # Some server's log proves nothing about this one, so absence is never assumed across unnamed logs.
        unnamed = "node" in self.clause.same and not (theirs.node and origin.node)
        return not (unnamed and (theirs.stream or theirs.node)) or bool(
            theirs.stream and theirs.stream == origin.stream
        )


def _place(signal: Signal) -> Origin:
    """Where the thing happened. A field can say that this is not where it was logged."""
    return Origin(**{name: str(signal.get(name)) for name in ORIGIN_FIELDS}, stream=signal.origin.stream)


def _reaches(coverage: Coverage, start: datetime, end: datetime) -> bool:
    return bool(coverage.start and coverage.end and coverage.start <= end and coverage.end >= start)
