"""The jobs that read one upload, alone or in shares, store what it holds, and match the cluster again."""

from collections.abc import Sequence
from dataclasses import replace

from django.conf import settings
from django.db.models import F

from ingest import chunks
from ingest.analysis.assembling import assemble
from ingest.analysis.capture import Capture
from ingest.analysis.matching import evaluate_capture, gather_capture
from ingest.analysis.parts import Contents, Part
from ingest.analysis.reading import CaptureReader
from ingest.analysis.report import Report, summarise
from ingest.analysis.shares import WHOLE, Share
from ingest.catalog import site_catalog
from ingest.changes import announce
from ingest.current_state import mark_current
from ingest.first_findings import Lookout
from ingest.indexing import drop_pieces
from ingest.jobs import JobError, Lease, enqueue
from ingest.limits import LimitExceededError
from ingest.models import Cluster, Job, Tally, Upload
from ingest.models.uploads import State
from ingest.rematching import rematch
from ingest.rows import replace_rows
from ingest.storage import deleted_on_error, discard, local_path, publish
from ingest.workers import live_slots
from patterns.findings import Finding

_READING_PERCENT = 85
# Each share unpacks the whole upload, so past this more of them gain little.
_MOST_SHARES = 16


def ingest_upload(lease: Lease) -> None:
    upload = lease.upload
    for original in upload.originals.all():
        chunks.join(str(original.file), lease.folder)
    count = min(live_slots()["uploads"], upload.size // settings.SHARE_BYTES, _MOST_SHARES)
    if count < 2 or upload.streamed_until:
        _complete(upload, [_read(upload, WHOLE, lease)], lease)
        return
    with lease.fence():
        _drop_parts(upload)
        for index in range(count):
            enqueue(Job.Kind.READ, upload.cluster, upload, Share(index, count))
        lease.finish()


def read_share(lease: Lease) -> None:
    upload, share = lease.upload, Share(lease.job.share, lease.job.shares)
    part = _read(upload, share, lease)
    paths = {
        "contents": part.contents.save(lease.folder / "contents"),
        "pack": part.pack,
        "audit_stages": part.audit_stages,
    }
    files = {field: publish(f"{upload.folder}/part-{field}", path) for field, path in paths.items() if path}
    with lease.fence(*files.values()):
        # The lock makes the last two shares take turns, so that one of them sees that it is the last.
        Upload.objects.select_for_update(no_key=True).get(pk=upload.pk)
        upload.parts.create(share=share.index, **files)
        if upload.parts.count() == share.count:
            enqueue(Job.Kind.ASSEMBLE, upload.cluster, upload)
        lease.finish()


def assemble_shares(lease: Lease) -> None:
    upload = lease.upload
    lease.report(_READING_PERCENT, "Joining what was read")
    parts = [
        Part(
            Contents.load(local_path(str(part.contents))),
            local_path(str(part.pack)),
            local_path(str(part.audit_stages)) if part.audit_stages else None,
        )
        for part in upload.parts.all()
    ]
    _complete(upload, parts, lease)


def _read(upload: Upload, share: Share, lease: Lease) -> Part:
    def progress(done: int, path: str) -> None:
        lease.report(min(done * _READING_PERCENT // max(upload.size, 1), _READING_PERCENT), f"Reading {path}")
        if not upload.streamed_until:
            lookout.look_if_due(reader)

    patterns, now = site_catalog().patterns, upload.streamed_until or upload.created
    lookout = Lookout(upload, patterns)
    try:
        with CaptureReader(str(upload.pk), lease.folder, patterns, settings.LIMITS, progress, now, share) as reader:
            for original in upload.originals.all():
                with local_path(str(original.file)).open("rb") as file:
                    reader.add(original.name, reader.walker.walk_file(original.name, file))
            return reader.part()
    except LimitExceededError as error:
        raise JobError(str(error)) from error


def _complete(upload: Upload, parts: Sequence[Part], lease: Lease) -> None:
    capture, patterns = assemble(str(upload.pk), parts, lease.folder), site_catalog().patterns
    lease.report(_READING_PERCENT, "Storing what was read")
    # New names, since pages go on reading the files of an earlier run until this one commits.
    files = {
        "pack": publish(f"{upload.folder}/text.pack", capture.pack),
        "audit": publish(f"{upload.folder}/audit.parquet", capture.audit) if capture.audit else "",
    }
    with deleted_on_error(*files.values()):
        capture.audit = local_path(files["audit"]) if capture.audit else None
        gathered = gather_capture(capture, patterns)
        findings, diagnosis = evaluate_capture(replace(capture, pack=local_path(files["pack"])), gathered, patterns)
    alone = [finding for finding in findings if finding.verdict != "ruled_out"]
    _store(upload, capture, files, summarise(capture, gathered, diagnosis), alone, lease)
    if capture.is_empty and not upload.streamed_until:
        raise JobError(capture.explain_emptiness())
    lease.report(95, "Matching patterns")
    rematch(lease, gathered.audit)
    with lease.fence():
        announce(upload.cluster_id, "evidence")
        Upload.objects.filter(pk=upload.pk).update(state=State.DONE, percent=100, activity="", first_findings=[])
        _drop_parts(upload)
        enqueue(Job.Kind.INDEX, upload.cluster, upload)
        if not upload.streamed_until:
            Tally.add("uploads_read")
            Tally.add("upload_bytes_read", upload.size)
            lease.finish()


def _drop_parts(upload: Upload) -> None:
    discard(*(name for names in upload.parts.values_list("contents", "pack", "audit_stages") for name in names))
    upload.parts.all().delete()


def _store(
    upload: Upload, capture: Capture, files: dict[str, str], summary: Report, alone: Sequence[Finding], lease: Lease
) -> None:
    # A segment only grows, so its index stays right for as far as it goes.
    if not upload.streamed_until:
        files["log_index"] = ""
    with lease.fence(*files.values()):
        row = Upload.objects.filter(pk=upload.pk)
        discard(*row.values_list(*files).get())
        replace_rows(upload, capture)
        # Only now, since this locks the cluster, and its alerts wait for that lock.
        Cluster.objects.filter(pk=upload.cluster_id).update(evidence_version=F("evidence_version") + 1)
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
        drop_pieces(upload)
        # The new rows replace ones that pages are showing, which must not vanish until matching ends.
        if upload.included:
            included = list(upload.cluster.uploads.filter(included=True))
            mark_current(upload.cluster, included, upload if upload.streamed_until else None)


def _question(upload: Upload, uid: str) -> str:
    """Evidence of two clusters would join into confident nonsense, so a bundle from another one is held."""
    known = set(upload.cluster.uploads.filter(included=True).values_list("cluster_uid", flat=True)) - {""}
    if not uid or not known or uid in known:
        return ""
    return (
        f"Its cluster ID is {uid}, but the evidence of {upload.cluster.name} has {', '.join(sorted(known))}. "
        "It is held out of the findings. Is it from another cluster?"
    )
