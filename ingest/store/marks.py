"""Records what has changed in a cluster's evidence, and sees that one evaluation will follow."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from ingest import jobs
from ingest.analysis.captures.audit_table import minutes_with_requests
from ingest.analysis.detectors.audit import LOOK_BACK
from ingest.analysis.merge.merger import is_sliced
from ingest.models import Cluster, Job, PendingChange, Upload
from ingest.models.uploads import State
from patterns.intervals import Intervals
from patterns.signals import Signal

Period = tuple[datetime, datetime]

SLICE = timedelta(minutes=10)
# Lines this close together can be counted as one, such as a webhook's warning and its error line.
MARGIN = timedelta(minutes=1)
_EPOCH = datetime.fromtimestamp(0, UTC)


def lock_cluster(cluster_id: int) -> None:
    list(Cluster.objects.select_for_update(no_key=True).filter(pk=cluster_id).values_list("pk"))


def mark_changed(
    cluster: Cluster,
    upload: Upload | None = None,
    periods: Iterable[Period] = (),
    api_objects: Iterable[str] | None = None,
) -> None:
    """Call it with the cluster locked. Only a streamed batch names the objects that it has changed."""
    is_live = api_objects is not None
    names = None if api_objects is None else sorted(api_objects)
    PendingChange.objects.create(cluster=cluster, upload=upload, periods=as_seconds(periods), api_objects=names)
    waiting = cluster.jobs.filter(kind=Job.Kind.MATCH, state=State.QUEUED)
    # A waiting job that is being claimed just now still finds this row, since it first locks the cluster.
    if not (waiting.exists() if is_live else waiting.update(is_live=False)):
        jobs.enqueue(Job.Kind.MATCH, cluster, is_live=is_live)


def periods_touched(signals: Iterable[Signal], audit: Path | None) -> list[Period]:
    times = {signal.time.replace(second=0, microsecond=0) for signal in signals if signal.time and is_sliced(signal)}
    minute = timedelta(minutes=1)
    periods = [(time, time + minute + MARGIN) for time in times]
    return periods + [(time, time + minute + LOOK_BACK) for time in (minutes_with_requests(audit) if audit else ())]


def slice_of(time: datetime) -> datetime:
    return time - (time - _EPOCH) % SLICE


def whole_slices(periods: Iterable[Period]) -> Intervals:
    return Intervals((slice_of(start), slice_of(end - timedelta.resolution) + SLICE) for start, end in periods)


def as_seconds(periods: Iterable[Period]) -> list[tuple[int, int]]:
    return [(int(start.timestamp()), int(end.timestamp())) for start, end in whole_slices(periods)]


def from_seconds(pairs: Iterable[Iterable[int]]) -> list[Period]:
    return [(_EPOCH + timedelta(seconds=start), _EPOCH + timedelta(seconds=end)) for start, end in pairs]
