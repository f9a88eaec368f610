from django.db.models import Q, QuerySet

from dashboard.filters import AlertFilters
from dashboard.models import Alert
from ingest.models import Cluster


def alerts(cluster: Cluster, filters: AlertFilters) -> QuerySet[Alert]:
    """The episodes that were under way at some point of the range."""
    states = {
        "": Q(),
        "firing": Q(ends_at=None),
        "stale": Q(ends_at=None, last_seen__lt=Alert.stale_before()),
        "resolved": ~Q(ends_at=None),
    }
    found = Alert.episodes(cluster).filter(states[filters.status], filters.equal("name"))
    if filters.alert:
        found = found.filter(pk=filters.alert)
    if filters.start:
        found = found.exclude(ends_at__lt=filters.start)
    return found.filter(starts_at__lte=filters.end) if filters.end else found
