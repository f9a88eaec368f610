"""Loads what a diagnosis needs from a cluster's uploads, and saves its answer."""

from collections.abc import Iterable, Sequence

import msgspec
from django.db.models import Q

from ingest import models
from ingest.analysis.capture import damage_among, file_id, split_file_id
from ingest.analysis.diagnosis import diagnose
from ingest.analysis.diagnosis.answer import Cause, Diagnosis
from ingest.analysis.diagnosis.inventory import FACTS, NORMAL_FAILURES, RECOVERY_EVENTS, FileInfo, Inputs
from ingest.current_state import current_facts
from ingest.facts import Event, Fact
from ingest.parsers.output import Problem
from ingest.storage import open_texts
from patterns.findings import Finding
from patterns.signals import Evidence


def load_inputs(uploads: Sequence[models.Upload]) -> Inputs:
    files = models.SourceFile.objects.filter(upload__in=uploads, status="read")
    return Inputs(
        facts=[*current_facts(FACTS, uploads), *_telling_events(uploads)],
        files={
            file_id(str(upload_id), number): FileInfo(path, lines, size)
            for upload_id, number, path, lines, size in files.values_list("upload", "number", "path", "lines", "size")
        },
        captured_at={str(upload.pk): upload.captured_at for upload in uploads if upload.captured_at},
        damage=_damage(uploads),
    )


def save_diagnosis(cluster: models.Cluster, diagnosis: Diagnosis) -> None:
    stored = {"evidence_version": cluster.evidence_version, "document": msgspec.to_builtins(diagnosis)}
    models.Diagnosis.objects.update_or_create(cluster=cluster, defaults=stored)
    unclaimed = list(cluster.causes.all())
    for cause in (cause for cause in diagnosis.causes if cause.is_alarm):
        row = next((row for row in reversed(unclaimed) if _is_the_same(row, cause)), None)
        if row:
            unclaimed.remove(row)
        if not (row and not row.withdrawn and row.detail == cause):
            row = row or models.Cause(cluster=cluster)
            row.withdrawn, row.document = False, msgspec.to_builtins(cause)
            row.save()
            row.uploads.set(cluster.uploads.filter(pk__in=_uploads_cited(cause)))
    for row in unclaimed:
        # A deleted upload must not live on in the lines that a cause quotes.
        if row.uploads.count() < len(_uploads_cited(row.detail)):
            row.delete()
        elif not row.withdrawn:
            cluster.causes.filter(pk=row.pk).update(withdrawn=True)


def diagnosis_of_findings(findings: Iterable[Finding]) -> Diagnosis:
    """The best answer there is for evidence that has not been diagnosed."""
    findings = list(findings)
    files = {item.file_id: FileInfo(item.file, 0, 0) for finding in findings for item in finding.evidence}
    with open_texts() as texts:
        return diagnose(Evidence([], []), Inputs(files=files), findings, texts.by_id)


def _is_the_same(row: models.Cause, cause: Cause) -> bool:
    """One that had ended, and has begun again at another time, is a new cause."""
    old = row.detail
    began_again = row.withdrawn and old.start and cause.start and cause.start > max(old.start, old.end or old.start)
    return not began_again and not set(old.members).isdisjoint(cause.members)


def _uploads_cited(cause: Cause) -> set[str]:
    return {split_file_id(citation.file_id)[0] for citation in cause.citations}


def _telling_events(uploads: Sequence[models.Upload]) -> Iterable[tuple[str, Fact]]:
    wanted = Q(type="Warning") | Q(reason__in=(*RECOVERY_EVENTS, *NORMAL_FAILURES))
    names = Event.__struct_fields__
    # Of two copies of an event, the one with the higher count is the later.
    rows = models.Event.objects.filter(wanted, upload__in=uploads).order_by("count", "-pk").values("upload_id", *names)
    return {row["key"]: (str(row.pop("upload_id")), Event(**row)) for row in rows}.values()


def _damage(uploads: Sequence[models.Upload]) -> list[tuple[str, str]]:
    """Damage to an older upload is no longer worth a warning once a whole bundle has come after it."""
    latest_bundle = max((upload.created for upload in uploads if upload.captured_at), default=None)
    found = []
    for upload in models.Upload.objects.filter(pk__in=[item.pk for item in uploads], problems__isnull=False).distinct():
        if not latest_bundle or upload.created >= latest_bundle:
            problems = (Problem(row.file, row.line, row.message, row.file_number) for row in upload.problems.all())
            found += damage_among(problems, set(upload.files.filter(status="failed").values_list("number", flat=True)))
    return found
