"""When each log and audit log was being written, which says what an absence of lines is worth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q

from ingest.analysis.api import add_years, file_id
from ingest.models import Cluster, Coverage
from patterns.intervals import Intervals

BASELINE = timedelta(hours=1)
_MOST_STRETCHES = 60


@dataclass(frozen=True)
class LoggedPeriod:
    is_audit: bool
    component: str
    node: str
    file_id: str
    start: datetime
    end: datetime

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start <= end and start <= self.end


@dataclass(frozen=True)
class Periods:
    """The window runs from `start` to `end`, and its baseline from `since` to `start`."""

    since: datetime
    start: datetime
    end: datetime
    # Whether the baseline was taken out of the window, because the evidence has nothing earlier.
    is_borrowed: bool = False

    @property
    def length(self) -> timedelta:
        return max(self.end - self.start, timedelta(milliseconds=1))

    def stretch_of(self, column: str) -> str:
        """SQL that gives 0 in the window, and 1, 2 and so on in the equally long stretches before it."""
        start, length = round(self.start.timestamp() * 1e6), round(self.length.total_seconds() * 1e6)
        return f"if(epoch_us({column}) >= {start}, 0, 1 + ({start} - 1 - epoch_us({column})) // {length})"


def spans(cluster: Cluster) -> list[LoggedPeriod]:
    rows = Coverage.objects.filter(
        Q(source__startswith="log:") | Q(source="audit"), upload__cluster=cluster, upload__included=True
    ).values_list("source", "component", "node", "upload", "file", "start", "end")
    found = []
    for source, component, node, upload, number, start, end in rows:
        if start and end:
            years = cluster.year_shifts.get(file := file_id(str(upload), number), 0)
            found.append(
                LoggedPeriod(source == "audit", component, node, file, add_years(start, years), add_years(end, years))
            )
    return found


def periods_for(start: datetime, end: datetime, sources: Iterable[LoggedPeriod]) -> Periods:
    """Where the sources begin inside the window, the first third of what they hold stands in for a baseline."""
    since = start - max(min(BASELINE, (end - start) * _MOST_STRETCHES), end - start)
    near = [span for span in sources if span.overlaps(since, end)]
    if near and (first := min(span.start for span in near)) >= start:
        third = (min(max(span.end for span in near), end) - first) / 3
        if third >= timedelta(seconds=5):
            return Periods(first, first + third, end, is_borrowed=True)
    return Periods(since, start, end)


def seconds_covered(sources: Iterable[LoggedPeriod], start: datetime, end: datetime) -> float:
    """Summed over nodes, so that a rate is one node's however many were collected."""
    by_node = defaultdict(list)
    for span in sources:
        if span.overlaps(start, end):
            by_node[span.node].append((max(span.start, start), min(span.end, end)))
    return sum(Intervals(ranges).length.total_seconds() for ranges in by_node.values())


# Its name in earlier releases.
Span = LoggedPeriod
