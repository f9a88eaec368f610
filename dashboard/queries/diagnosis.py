"""A cluster's diagnosis, with a warning wherever it may be out of date or incomplete."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from dashboard.queries.findings import all_findings
from ingest import models
from ingest.analysis.api import Diagnosis
from ingest.models import PENDING, State
from ingest.store.api import READ_BY_AN_EARLIER_RELEASE, diagnosis_of_findings
from patterns.platforms import Platform
from patterns.wording import spoken_list

WAITING = "New evidence is waiting to be evaluated, so this answer may change."

_EVALUATING = ("ingest", "read", "assemble", "match")
# A stream always has a batch on its way, so only one that is held up counts as waiting.
_STREAM_DELAY = timedelta(seconds=30)


def diagnosis_of(cluster: models.Cluster) -> Diagnosis:
    stored = models.Diagnosis.objects.filter(cluster=cluster).first()
    diagnosis = stored.detail if stored else diagnosis_of_findings(row.detail for row in all_findings(cluster))
    caveats = [*diagnosis.caveats, *_left_out(cluster)]
    if waiting_jobs().filter(cluster=cluster).exists():
        caveats.insert(0, WAITING)
        if diagnosis.state in ("healthy", "recovered"):
            diagnosis = replace(diagnosis, state="unknown", summary=f"Before the new evidence: {diagnosis.summary}")
    elif stored and _has_failed(cluster):
        caveats.insert(0, "The latest evaluation failed, so this answer is from before it.")
    return replace(diagnosis, caveats=caveats)


def platform_of(cluster: models.Cluster) -> Platform:
    stored = models.Diagnosis.objects.filter(cluster=cluster).values_list("document__platform", flat=True).first()
    return stored or ("openshift" if "openshift" in cluster.versions else "")


def waiting_jobs() -> QuerySet[models.Job]:
    is_late = Q(kind__in=("stream", "match"), created__lt=timezone.now() - _STREAM_DELAY)
    return models.Job.objects.filter(Q(kind__in=_EVALUATING, is_live=False) | is_late, state__in=PENDING)


def _has_failed(cluster: models.Cluster) -> bool:
    """Whether the latest evaluation to end did so by failing."""
    ended = cluster.jobs.filter(kind=models.Job.Kind.MATCH, state=State.FAILED).order_by("id").last()
    return bool(ended and not cluster.jobs.filter(kind=ended.kind, state=State.DONE, pk__gt=ended.pk).exists())


def _left_out(cluster: models.Cluster) -> Iterator[str]:
    unread = cluster.uploads.filter(Q(state=State.FAILED) | ~Q(question=""), included=False)
    if names := list(unread.values_list("name", flat=True)):
        yield f"This answer leaves out {spoken_list(names)}, which failed or may be of another cluster."
    if cluster.uploads.filter(included=True).exclude(pack="").exclude(summary__has_key="diagnosis").exists():
        yield READ_BY_AN_EARLIER_RELEASE
