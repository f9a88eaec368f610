"""Whether something happened more in the window than it used to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from dashboard.leads.coverage import LoggedPeriod, Periods, seconds_covered
from dashboard.leads.lead import Reason
from patterns.wording import counted

LEAST_JUMP = 3
_NEW_POINTS = 3.0
# With less, a ratio is mostly chance.
_LEAST_COUNT_FOR_A_JUMP = 10
# A baseline's rate is not stretched further than this, or a moment of it would explain away anything.
_MOST_SCALING = 10


@dataclass(frozen=True)
class Exposure:
    """The seconds for which a source was collected, in the window and in the baseline."""

    window: float
    baseline: float

    @classmethod
    def of(cls, sources: Sequence[LoggedPeriod], periods: Periods) -> "Exposure":
        return cls(
            seconds_covered(sources, periods.start, periods.end), seconds_covered(sources, periods.since, periods.start)
        )


def compare(stretches: Mapping[int, int], exposure: Exposure, noun: str, least_usual: int = 0) -> Reason | None:
    """Set the window, which is stretch 0, against the busiest earlier one, so that a regular burst is no news."""
    now = stretches.get(0, 0)
    earlier = [count for stretch, count in stretches.items() if stretch]
    if not now or not (earlier or least_usual or exposure.baseline):
        return None
    if not (earlier or least_usual):
        return Reason(f"New: {counted(now, noun)} in the window, and none in the baseline.", _NEW_POINTS)
    scaling = min(exposure.window / exposure.baseline, _MOST_SCALING) if exposure.baseline else 1
    usual = max(*earlier, sum(earlier) * scaling, least_usual)
    if now < max(_LEAST_COUNT_FOR_A_JUMP, LEAST_JUMP * usual):
        return None
    return Reason(
        f"{now / usual:,.0f} times as frequent: {counted(now, noun)}, where the baseline suggests {usual:,.0f}.",
        round(min(math.log2(now / usual) * 0.75, _NEW_POINTS), 1),
    )


def volume(count: int, most: float, where: str = "") -> list[Reason]:
    """Half a point for each doubling."""
    return (
        [Reason(f"It happened {count:,} times{where}.", round(min(math.log2(count) / 2, most), 1))] if count > 1 else []
    )
