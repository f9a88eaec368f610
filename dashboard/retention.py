"""Deletes what is older than a number of days, except what an open incident cites and the state of live objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from dashboard.models import Alert, Entry, Incident
from ingest.analysis.api import split_file_id
from ingest.intake import PresentState, delete_upload
from ingest.jobs import announce
from ingest.models import Cluster, State, Upload
from ingest.store.api import lock_cluster


@dataclass
class Pruned:
    uploads: int = 0
    alerts: int = 0
    incidents: int = 0


def prune(days: float, *, dry_run: bool = False) -> Pruned:
    pruned, cutoff = Pruned(), timezone.now() - timedelta(days=days)
    for cluster in Cluster.objects.all():
        with transaction.atomic():
            # So that no incident can be opened, or a line pinned, between the choice and the deletion.
            lock_cluster(cluster.pk)
            uploads = _expired_uploads(cluster, cutoff)
            present = PresentState(cluster, uploads)
            if present.holders_hold_nothing_else:
                uploads = [upload for upload in uploads if upload not in present.holders]
            alerts, incidents = _expired_with(cluster, cutoff, uploads, present.holders)
            counts = len(uploads), alerts.count(), incidents.count()
            pruned = Pruned(pruned.uploads + counts[0], pruned.alerts + counts[1], pruned.incidents + counts[2])
            if any(counts) and not dry_run:
                if not present.holders_hold_nothing_else:
                    present.keep()
                alerts.delete()
                incidents.delete()
                for upload in uploads:
                    delete_upload(upload)
                announce(cluster.pk, "evidence")
    return pruned


def _expired_uploads(cluster: Cluster, cutoff: datetime) -> list[Upload]:
    unresolved = _unresolved(cluster)
    pins = Entry.objects.filter(incident__in=unresolved, kind="pin").values_list("file_id", flat=True)
    return list(
        cluster.uploads.alias(latest=Coalesce("streamed_until", "created"))
        .filter(latest__lt=cutoff, state__in=(State.DONE, State.FAILED))
        # Until a segment's batches are evaluated, it is not known which objects it has the latest copy of.
        .exclude(pk__in=Upload.objects.filter(pending_changes__api_objects__isnull=False))
        .exclude(pk__in=Upload.objects.filter(findings__member__incident__in=unresolved))
        .exclude(pk__in=Upload.objects.filter(causes__member__incident__in=unresolved))
        .exclude(pk__in={split_file_id(pin)[0] for pin in pins})
    )


def _expired_with(
    cluster: Cluster, cutoff: datetime, uploads: Sequence[Upload], with_present_state: Sequence[Upload]
) -> tuple[QuerySet[Alert], QuerySet[Incident]]:
    is_spared = Q(member__incident__in=_unresolved(cluster)) | Q(last_seen__gte=cutoff)
    spared = Alert.objects.filter(is_spared, cluster=cluster)
    alerts = cluster.alerts.exclude(pk__in=spared).exclude(copy_of__in=spared)
    # One whose finding or cause stays would be opened again by the next evaluation.
    remaining = cluster.uploads.exclude(pk__in=[upload.pk for upload in uploads])
    findings = cluster.findings.filter(
        Q(uploads__in=remaining) | Q(uploads__in=with_present_state, withdrawn=False, past=False)
    )
    causes = cluster.causes.filter(Q(uploads__in=remaining) | Q(uploads__in=with_present_state, withdrawn=False))
    incidents = (
        Incident.of(cluster)
        .filter(~Exists(Entry.objects.filter(incident=OuterRef("pk"), time__gte=cutoff)))
        .filter(state=Incident.State.RESOLVED, opened__lt=cutoff)
        .exclude(pk__in=Incident.objects.filter(members__alert__in=spared))
        .exclude(pk__in=Incident.objects.filter(members__finding__in=findings))
        .exclude(pk__in=Incident.objects.filter(members__cause__in=causes))
    )
    return alerts, incidents


def _unresolved(cluster: Cluster) -> QuerySet[Incident]:
    return Incident.of(cluster).exclude(state=Incident.State.RESOLVED)
