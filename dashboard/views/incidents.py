"""Alerts and incidents."""

import pydantic
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count, F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from dashboard.access.permissions import people_with_access
from dashboard.alerts.candidates import candidates
from dashboard.filters import AlertFilters, Filters
from dashboard.incidents.actions import IncidentEdit, apply
from dashboard.incidents.writeup import write_up
from dashboard.models import Incident
from dashboard.queries.alerts import alerts
from dashboard.queries.diagnosis import platform_of
from dashboard.tables import table
from dashboard.views.base import Context, screen
from ingest.models import CapturedAlert, Cluster
from ingest.store.api import site_catalog


@screen("alerts", AlertFilters)
def alert_list(request: HttpRequest, cluster: Cluster, filters: AlertFilters) -> Context:
    patterns, platform = site_catalog().patterns, platform_of(cluster)
    live = table(request, "alerts", alerts(cluster, filters).select_related("member"), "-starts_at name last_seen")
    captured = table(request, "captured", CapturedAlert.of(cluster).filter(filters.equal("name")), "state since name")
    return {
        "alerts": live,
        "rows": [(alert, candidates(alert.labels, patterns, platform)) for alert in live.page],
        "captured": captured,
        "captured_rows": [(alert, candidates(alert.labels, patterns, platform)) for alert in captured.page],
        "has_alerts": cluster.alerts.exists(),
    }


@screen("incidents", Filters)
def incident_list(request: HttpRequest, cluster: Cluster, filters: Filters) -> Context:
    rows = Incident.of(cluster).annotate(size=Count("members"))
    return {"incidents": table(request, "incidents", rows, "-opened state owner verdict")}


def incident(request: HttpRequest, incident_id: int) -> HttpResponse:
    shown = get_object_or_404(Incident.objects.select_related("cluster"), pk=incident_id)
    if shown.merged_into_id:
        return redirect("incident", shown.merged_into_id)
    findings = list(
        shown.members.filter(alert=None)
        .select_related("finding", "cause")
        .order_by(F("cause").asc(nulls_last=True), "id")
    )
    alert_members = table(request, "alerts", shown.members.exclude(alert=None).select_related("alert"), "id", 20)
    patterns, platform = site_catalog().patterns, platform_of(shown.cluster)
    settled = {member.finding.pattern for member in findings if member.finding}
    leads = {
        item.pattern: item
        for member in alert_members.page
        for item in candidates(member.alert.labels, patterns, platform)
    }
    context = {
        "cluster": shown.cluster,
        "incident": shown,
        "findings": findings,
        "alerts": alert_members,
        "candidates": [item for name, item in leads.items() if name not in settled],
        "history": table(request, "history", shown.entries.all(), "-time", 50),
        "pins": shown.entries.filter(kind="pin")[:100],
        "states": Incident.State.values,
        "people": people_with_access(shown.cluster).values_list("username", flat=True)[:500],
        "others": Incident.of(shown.cluster).exclude(pk=shown.pk).order_by("-opened")[:50],
    }
    return render(request, "incident.html", context)


@require_POST
def change(request: HttpRequest, incident_id: int) -> HttpResponse:
    shown = get_object_or_404(Incident, pk=incident_id)
    try:
        wanted = IncidentEdit.model_validate({**request.POST.dict(), "members": request.POST.getlist("members")})
        shown = apply(shown, wanted, request.user.get_username())
    except pydantic.ValidationError as error:
        messages.error(request, " ".join(f"{item['loc'][0]}: {item['msg']}." for item in error.errors()))
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    return redirect("incident", shown.pk)


def export(request: HttpRequest, incident_id: int) -> HttpResponse:
    shown = get_object_or_404(Incident, pk=incident_id)
    return export_response(
        shown, is_html=request.GET.get("format") == "html", anonymous=bool(request.GET.get("anonymous"))
    )


def export_response(shown: Incident, *, is_html: bool, anonymous: bool) -> HttpResponse:
    text = write_up(shown, "html" if is_html else "markdown", anonymous=anonymous)
    disposition = content_disposition_header(True, f"incident-{shown.pk}.{'html' if is_html else 'md'}")
    content_type = f"text/{'html' if is_html else 'markdown'}; charset=utf-8"
    return HttpResponse(text, content_type=content_type, headers={"Content-Disposition": disposition})
