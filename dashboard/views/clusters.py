"""The fleet, and one cluster's overview."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from dashboard.figures.base import figure_response
from dashboard.figures.timeline import timeline
from dashboard.queries import health, rollouts
from dashboard.queries.findings import open_findings, ruled_out
from dashboard.queries.fleet import fleet_rows
from dashboard.queries.sources import sources
from dashboard.tables import table
from dashboard.timerange import TimeRangeForm
from ingest.changes import page_version
from ingest.models import Cluster, Installer, Node


def fleet(request: HttpRequest) -> HttpResponse:
    context = {
        "version": page_version(None),
        "clusters": table(request, "clusters", fleet_rows(), "severity name since last_upload", 50),
        "names": Cluster.objects.order_by("name")[:500],
    }
    return render(request, "fleet.html", context)


def overview(request: HttpRequest, cluster_id: int) -> HttpResponse:
    cluster = get_object_or_404(Cluster, pk=cluster_id)
    failed_installers = Installer.of(cluster).filter(phase="Failed")
    context = {
        "cluster": cluster,
        "has_evidence": cluster.uploads.filter(included=True).exists(),
        "findings": open_findings(cluster),
        "ruled_out": ruled_out(cluster),
        "sources": sources(cluster),
        "figures": health.figures(cluster),
        "operators": table(request, "operators", health.operators(cluster), "concern name since", 8),
        "restarts": table(request, "restarts", health.restarted(cluster), "concern restarts name exit_time", 8),
        "revisions": rollouts.revisions(cluster),
        "installers": table(request, "installers", failed_installers, "-started operand revision node", 10),
        "nodes": table(request, "nodes", Node.of(cluster), "ready name roles kubelet_version", 10),
        "crashes": table(request, "crashes", cluster.crashes.all(), "-time component message", 8),
        "webhooks": table(request, "webhooks", health.webhook_failures(cluster), "-calls webhook cause last", 8),
    }
    return render(request, "overview.html", context)


def timeline_figure(request: HttpRequest, cluster_id: int) -> HttpResponse:
    cluster = get_object_or_404(Cluster, pk=cluster_id)
    return figure_response(timeline(cluster, TimeRangeForm(request.GET).range))
