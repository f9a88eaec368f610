from itertools import groupby

from django.db.models import QuerySet

from ingest.models import Cluster, Finding
from ingest.store.api import site_catalog
from patterns.advisories import Advisory, advisories

_RULED_OUT_LISTED = 200


def all_findings(cluster: Cluster) -> QuerySet[Finding]:
    return cluster.findings.filter(withdrawn=False).exclude(verdict="ruled_out")


def open_findings(cluster: Cluster) -> QuerySet[Finding]:
    """The findings that are not known to have ended."""
    return all_findings(cluster).filter(past=False)


def leading_findings(cluster: Cluster, *, past: bool) -> QuerySet[Finding]:
    """The findings that stand alone or are the root of a chain."""
    return all_findings(cluster).filter(past=past, caused_by="")


def advisories_for(cluster: Cluster) -> list[Advisory]:
    return advisories(site_catalog().patterns, cluster.versions)


def ruled_out(cluster: Cluster) -> list[list[Finding]]:
    """The episodes that were ruled out, by pattern and latest first."""
    rows = cluster.findings.filter(withdrawn=False, verdict="ruled_out").order_by("pattern", "-start")
    return [list(group) for _, group in groupby(rows[:_RULED_OUT_LISTED], lambda row: row.pattern)]
