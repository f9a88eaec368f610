"""The job that appends a cluster's waiting batches to its open segment, and reads that segment again.

A segment is an upload whose one original is a tar of files that only ever grow, so a cited line keeps its place.
"""

import io
import tarfile
import time
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from ingest.ingesting import ingest_upload
from ingest.jobs import Lease
from ingest.models import Batch, Cluster, Original, Tally, Upload
from ingest.models.uploads import State
from ingest.readers.streams import zstd
from ingest.storage import discard, local_path, publish
from ingest.streaming.batches import ensure_job, lock, unpack

# Long enough to gather a burst of small batches into one reading.
_GATHER_SECONDS = 0.5
# A new segment repeats the end of each log, so that a stack which straddles the two is whole in one.
_LINES_REPEATED = 300

Files = dict[str, bytearray]


def ingest_batches(lease: Lease) -> None:
    job = lease.job
    # A job that has an upload was interrupted after appending, and has only the reading left to do.
    if job.upload is None:
        time.sleep(max(_GATHER_SECONDS - (timezone.now() - job.created).total_seconds(), 0))
        job.upload = _append(job.cluster, lease)
    ingest_upload(lease)
    with lease.fence():
        lock(job.cluster_id)
        lease.finish()
        ensure_job(job.cluster)


def _append(cluster: Cluster, lease: Lease) -> Upload:
    segment, files = _open_segment(cluster)
    taken = []
    for batch in cluster.batches.filter(body__isnull=False).order_by("id")[:5000].iterator(50):
        for path, lines in unpack(batch).items():
            files.setdefault(path, bytearray()).extend("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        taken.append(batch.pk)
        if _size(files) >= settings.STREAM_SEGMENT_BYTES:
            break
    name = publish(f"{segment.folder}/segment.tar.zst", _pack(files, lease.folder / "segment"))
    with lease.fence(name):
        segment.size, segment.streamed_until, segment.state = _size(files), timezone.now(), State.RUNNING
        segment.save(update_fields=None if segment._state.adding else ["size", "streamed_until", "state"])
        discard(*segment.originals.values_list("file", flat=True))
        Original.objects.update_or_create(upload=segment, defaults={"name": "segment.tar.zst", "file": name})
        Batch.objects.filter(pk__in=taken).update(body=None)
        lease.held.update(upload=segment)
        Tally.add("batches_read", len(taken))
    return segment


def _open_segment(cluster: Cluster) -> tuple[Upload, Files]:
    latest = cluster.uploads.exclude(streamed_until=None).last()
    files = _unpack(latest) if latest else {}
    if latest and latest.size < settings.STREAM_SEGMENT_BYTES and latest.state == State.DONE:
        return latest, files
    tails = {
        path: bytearray().join(data.splitlines(True)[-_LINES_REPEATED:])
        for path, data in files.items()
        if _is_log(path)
    }
    # Only for the logs that go on, or those of pods long gone would be carried along for ever.
    continuing = {
        path for batch in cluster.batches.filter(body__isnull=False).order_by("id")[:200] for path in unpack(batch)
    }
    tails = {path: data for path, data in tails.items() if path in continuing}
    name = f"Streamed from {timezone.now():%Y-%m-%d %H:%M:%S} UTC"
    return Upload(cluster=cluster, name=name, size=0, sender="a stream"), tails


def _is_log(path: str) -> bool:
    return path.endswith(".log") and not path.endswith("/audit.log")


def _size(files: Files) -> int:
    return sum(map(len, files.values()))


def _unpack(segment: Upload) -> Files:
    packed = local_path(str(segment.originals.get().file)).read_bytes()
    with tarfile.open(fileobj=io.BytesIO(zstd.decompress(packed))) as tar:
        return {info.name: bytearray(member.read()) for info in tar if (member := tar.extractfile(info))}


def _pack(files: Files, path: Path) -> Path:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    path.write_bytes(zstd.compress(buffer.getvalue(), 1))
    return path
