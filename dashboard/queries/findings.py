from itertools import groupby

from django.db.models import QuerySet

from ingest.models import Cluster, Finding

_RULED_OUT_LISTED = 200


def open_findings(cluster: Cluster) -> QuerySet[Finding]:
    return cluster.findings.filter(withdrawn=False).exclude(verdict="ruled_out")


def ruled_out(cluster: Cluster) -> list[list[Finding]]:
    """The episodes that were ruled out, by pattern and latest first."""
    rows = cluster.findings.filter(withdrawn=False, verdict="ruled_out").order_by("pattern", "-start")
    return [list(group) for _, group in groupby(rows[:_RULED_OUT_LISTED], lambda row: row.pattern)]
