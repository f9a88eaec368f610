"""Counts over time, in a bounded number of bins."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from dashboard.filters import Period

OTHERS = "others"

_MOST_BINS = 150
_MOST_SERIES = 6
_STEPS = (0.001, 0.005, 0.02, 0.1, 0.5, 1, 5, 15, 30, 60, 300, 900, 1800, 3600, 3 * 3600, 6 * 3600, 86400)

Point = tuple[datetime, float]


@dataclass(frozen=True)
class Series:
    name: str
    points: list[Point]


@dataclass(frozen=True)
class Histogram:
    """Each point is the start of a bin of `step` seconds, and the count in it. Empty bins are left out."""

    start: datetime
    end: datetime
    step: float
    series: list[Series]


@dataclass(frozen=True)
class Axis:
    start: datetime
    end: datetime
    finest_step: float = 0

    @classmethod
    def over(cls, times: Sequence[datetime], shown: Period) -> "Axis | None":
        """The range asked for, with any open end taken from the data."""
        if not times and not (shown.start and shown.end):
            return None
        start, end = shown.start or min(times), shown.end or max(times)
        margin = max((end - start) / 50, timedelta(seconds=1)) if end > start else timedelta(minutes=5)
        return cls(shown.start or start - margin, shown.end or end + margin)

    @property
    def step(self) -> float:
        least = max((self.end - self.start).total_seconds() / _MOST_BINS, self.finest_step)
        return next((step for step in _STEPS if step >= least), (least // 86400 + 1) * 86400)

    def histogram(self, counts: Iterable[tuple[str, int, float]]) -> Histogram:
        """Take (series, bin number, count), and fold all but the largest series into one."""
        bins: dict[str, Counter[int]] = defaultdict(Counter)
        for name, number, count in counts:
            bins[name][number] += round(count)
        ranked = sorted(bins, key=lambda name: (name == OTHERS, -bins[name].total(), name))
        kept = {name: bins[name] for name in ranked[:_MOST_SERIES]}
        if rest := ranked[_MOST_SERIES:]:
            kept[OTHERS] = sum((bins[name] for name in rest), Counter())
        step = self.step
        series = [
            Series(name, [(datetime.fromtimestamp(number * step, UTC), counted[number]) for number in sorted(counted)])
            for name, counted in kept.items()
        ]
        return Histogram(self.start, self.end, step, series)


def histogram(rows: Iterable[tuple[str, datetime | None, int]], shown: Period) -> Histogram | None:
    """Bin (series, time, count). These rows are counted by the second, so no bin is finer."""
    dated = [(name, time, count) for name, time, count in rows if time]
    if not (axis := Axis.over([time for _, time, _ in dated], shown)):
        return None
    axis = replace(axis, finest_step=1)
    step = axis.step
    return axis.histogram((name, int(time.timestamp() // step), count) for name, time, count in dated)
