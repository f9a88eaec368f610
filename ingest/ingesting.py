"""The job that reads one upload, stores what it holds, and matches the cluster again."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import F

from ingest.analysis.capture import Capture
from ingest.analysis.matching import gather_capture
from ingest.analysis.reading import CaptureReader
from ingest.analysis.report import Report, summarise
from ingest.catalog import site_catalog
from ingest.changes import announce
from ingest.current_state import mark_current
from ingest.jobs import JobError, Lease, enqueue
from ingest.limits import LimitExceededError
from ingest.models import Cluster, Job, Upload
from ingest.models.uploads import State
from ingest.rematching import rematch
from ingest.rows import replace_rows
from ingest.storage import deleted_on_error, discard, publish
from patterns.engine import match
from patterns.findings import Finding
from patterns.schema import Pattern

_READING_SHARE = 85


def ingest_upload(lease: Lease) -> None:
    upload = lease.job.upload
    assert upload is not None
    patterns = site_catalog().patterns
    capture = _read(upload, patterns, lease)
    lease.report(_READING_SHARE, "Storing what was read")
    gathered = gather_capture(capture, patterns)
    alone = [finding for finding in match(patterns, gathered.evidence) if finding.verdict != "ruled_out"]
    _store(upload, capture, summarise(capture, gathered), alone, lease)
    if capture.is_empty and not upload.streamed_until:
        raise JobError(capture.explain_emptiness())
    lease.report(95, "Matching patterns")
    rematch(lease)
    with lease.fence():
        Upload.objects.filter(pk=upload.pk).update(state=State.DONE, percent=100, activity="")
        enqueue(Job.Kind.INDEX, upload.cluster, upload)
        announce(upload.cluster_id, "evidence")


def _read(upload: Upload, patterns: Sequence[Pattern], lease: Lease) -> Capture:
    def progress(done: int, path: str) -> None:
        lease.report(min(done * _READING_SHARE // max(upload.size, 1), _READING_SHARE), f"Reading {path}")

    now = upload.streamed_until or upload.created
    try:
        with CaptureReader(str(upload.pk), lease.folder, patterns, settings.LIMITS, progress, now) as reader:
            for original in upload.originals.all():
                with original.file.open("rb") as file:
                    reader.add(original.name, reader.walker.walk_file(original.name, file))
            return reader.finish()
    except LimitExceededError as error:
        raise JobError(str(error)) from error


def _store(upload: Upload, capture: Capture, summary: Report, alone: Sequence[Finding], lease: Lease) -> None:
    # New names, since pages go on reading the files of an earlier run until this one commits.
    files = {
        "pack": publish(f"{upload.folder}/text.pack", capture.pack),
        "audit": publish(f"{upload.folder}/audit.parquet", capture.audit) if capture.audit else "",
    }
    # A segment only grows, so its index stays right for as far as it goes.
    if not upload.streamed_until:
        files["log_index"] = ""
    with deleted_on_error(*files.values()), lease.fence():
        Cluster.objects.filter(pk=upload.cluster_id).update(evidence_version=F("evidence_version") + 1)
        row = Upload.objects.filter(pk=upload.pk)
        discard(*row.values_list(*files).get())
        replace_rows(upload, capture)
        uid = next(iter(capture.cluster_uids), "")
        # A stream is tied to its cluster by its token, and holding it would stop all that follows.
        question = "" if upload.streamed_until else _question(upload, uid)
        row.update(
            summary=summary,
            own_findings=[{"title": item.title, "subject": item.subject, "verdict": item.verdict} for item in alone],
            captured_at=capture.captured_at,
            cluster_uid=uid,
            question=question,
            included=not (capture.is_empty or question),
            **files,
        )
        # The new rows replace ones that pages are showing, which must not vanish until matching ends.
        if upload.included:
            mark_current(upload.cluster, list(upload.cluster.uploads.filter(included=True)))


def _question(upload: Upload, uid: str) -> str:
    """Evidence of two clusters would join into confident nonsense, so a bundle from another one is held."""
    known = set(upload.cluster.uploads.filter(included=True).values_list("cluster_uid", flat=True)) - {""}
    if not uid or not known or uid in known:
        return ""
    return (
        f"Its cluster ID is {uid}, but the evidence of {upload.cluster.name} has {', '.join(sorted(known))}. "
        "It is held out of the findings. Is it from another cluster?"
    )
