"""Deletes what is older than a number of days, except what an incident that is still open rests on."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from dashboard.models import Alert, Entry, Incident
from ingest.analysis.capture import split_file_id
from ingest.changes import announce
from ingest.models import Cluster, Upload
from ingest.models.uploads import State
from ingest.streaming.batches import lock
from ingest.uploading import delete_upload


@dataclass
class Pruned:
    uploads: int = 0
    alerts: int = 0
    incidents: int = 0


def prune(days: float, *, dry_run: bool = False) -> Pruned:
    pruned = Pruned()
    for cluster in Cluster.objects.all():
        with transaction.atomic():
            # So that no incident can be opened, or a line pinned, between the choice and the deletion.
            lock(cluster.pk)
            uploads, alerts, incidents = _expired(cluster, timedelta(days=days))
            counts = len(uploads), alerts.count(), incidents.count()
            pruned = Pruned(pruned.uploads + counts[0], pruned.alerts + counts[1], pruned.incidents + counts[2])
            if any(counts) and not dry_run:
                alerts.delete()
                incidents.delete()
                for upload in uploads:
                    delete_upload(upload)
                announce(cluster.pk, "evidence")
    return pruned


def _expired(cluster: Cluster, age: timedelta) -> tuple[list[Upload], QuerySet[Alert], QuerySet[Incident]]:
    cutoff = timezone.now() - age
    unresolved = Incident.of(cluster).exclude(state=Incident.State.RESOLVED)
    pins = Entry.objects.filter(incident__in=unresolved, kind="pin").values_list("file_id", flat=True)
    uploads = (
        cluster.uploads.alias(latest=Coalesce("streamed_until", "created"))
        .filter(latest__lt=cutoff, state__in=(State.DONE, State.FAILED))
        .exclude(pk__in=Upload.objects.filter(findings__member__incident__in=unresolved))
        .exclude(pk__in=Upload.objects.filter(causes__member__incident__in=unresolved))
        .exclude(pk__in={split_file_id(pin)[0] for pin in pins})
    )
    spared = Alert.objects.filter(Q(member__incident__in=unresolved) | Q(last_seen__gte=cutoff), cluster=cluster)
    alerts = cluster.alerts.exclude(pk__in=spared).exclude(copy_of__in=spared)
    # One whose finding or cause stays would be opened again by the next match.
    remaining = cluster.uploads.exclude(pk__in=uploads)
    incidents = (
        Incident.of(cluster)
        .filter(~Exists(Entry.objects.filter(incident=OuterRef("pk"), time__gte=cutoff)))
        .filter(state=Incident.State.RESOLVED, opened__lt=cutoff)
        .exclude(pk__in=Incident.objects.filter(members__alert__in=spared))
        .exclude(pk__in=Incident.objects.filter(members__finding__uploads__in=remaining))
        .exclude(pk__in=Incident.objects.filter(members__cause__uploads__in=remaining))
    )
    return list(uploads), alerts, incidents
