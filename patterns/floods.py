"""Makes one finding of a flood of like ones, such as thousands of webhooks that fail together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from patterns.findings import Finding

# Up to this many subjects, each keeps a finding of its own.
MOST_SUBJECTS = 20


def without_floods(findings: Sequence[Finding], gap: timedelta) -> list[Finding]:
    """The findings are of one pattern. Those of one verdict that lie within `gap` of each other can be a flood."""
    if len(findings) <= MOST_SUBJECTS:
        return list(findings)
    alike: dict[tuple[str, bool], list[Finding]] = defaultdict(list)
    for finding in findings:
        alike[finding.verdict, finding.past].append(finding)
    return [item for group in alike.values() for burst in _bursts(group, gap) for item in _folded(burst)]


def _bursts(findings: Sequence[Finding], gap: timedelta) -> Iterator[list[Finding]]:
    burst: list[Finding] = []
    reached: datetime | None = None
    for finding in sorted(findings, key=lambda item: item.start.timestamp() if item.start else float("inf")):
        if reached and (finding.start is None or finding.start - reached > gap):
            yield burst
            burst, reached = [], None
        burst.append(finding)
        reached = max(filter(None, (reached, finding.end)), default=None)
    yield burst


def _folded(burst: list[Finding]) -> list[Finding]:
    """The first finding stands for the rest, so its key and link stay the same as the flood grows."""
    subjects = list({tuple(finding.subject.items()): finding.subject for finding in burst}.values())
    if len(subjects) <= MOST_SUBJECTS:
        return burst
    return [
        replace(
            burst[0],
            headline=f"{burst[0].headline}, and likewise for {len(subjects) - 1:,} more",
            subjects=subjects,
            end=max((finding.end for finding in burst if finding.end), default=None),
            file_ids=sorted({file_id for finding in burst for file_id in finding.file_ids}),
        )
    ]
