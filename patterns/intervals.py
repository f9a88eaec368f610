"""A set of closed time ranges."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta


class Intervals:
    def __init__(self, ranges: Iterable[tuple[datetime, datetime]], bridge: timedelta = timedelta()) -> None:
        """Merge the ranges that overlap, or that lie no further apart than `bridge`."""
        self._starts: list[datetime] = []
        self._ends: list[datetime] = []
        for start, end in sorted(ranges):
            if self._ends and start - self._ends[-1] <= bridge:
                self._ends[-1] = max(self._ends[-1], end)
            else:
                self._starts.append(start)
                self._ends.append(end)

    def __iter__(self) -> Iterator[tuple[datetime, datetime]]:
        return zip(self._starts, self._ends, strict=True)

    @property
    def length(self) -> timedelta:
        return sum((end - start for start, end in self), timedelta())

    def overlaps(self, start: datetime, end: datetime) -> bool:
        index = bisect_right(self._starts, end) - 1
        return index >= 0 and self._ends[index] >= start

    def covers(self, start: datetime, end: datetime) -> bool:
        index = bisect_right(self._starts, start) - 1
        return index >= 0 and self._ends[index] >= end

    def covers_only_part(self, start: datetime, end: datetime) -> bool:
        return self.overlaps(start, end) and not self.covers(start, end)
