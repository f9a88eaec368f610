"""Alerts and incidents."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from dashboard import models
from dashboard.alerts.candidates import Candidate, candidates
from dashboard.api.auth import caller
from dashboard.api.schemas import Page, Paging, named
from dashboard.filters import AlertFilters
from dashboard.incidents.actions import IncidentEdit, apply
from dashboard.queries.alerts import alerts
from dashboard.queries.diagnosis import platform_of
from dashboard.views.incidents import export_response
from ingest.models import Cluster
from ingest.store.api import site_catalog

router = Router(tags=["incidents"])


class Alert(Schema):
    id: int
    status: Literal["firing", "resolved"]
    stale: bool
    labels: dict[str, str]
    annotations: dict[str, str]
    starts_at: datetime
    ends_at: datetime | None
    last_seen: datetime
    truncated: int = Field(description="How many alerts the sender left out of the last delivery that held this one.")
    candidates: list[Candidate] = []


class Member(Schema):
    id: int
    title: str
    reason: str
    judgement: str
    alert_id: int | None
    finding: str | None = Field(default=None, alias="finding.key")
    cause: str | None = Field(
        default=None, alias="cause.detail.summary", description="The summary of a diagnosed cause."
    )


class Entry(Schema):
    time: datetime
    author: str
    kind: str
    text: str
    path: str
    line: int | None


class Incident(Schema):
    id: int
    title: str
    state: str
    owner: str
    verdict: str
    opened: datetime
    merged_into_id: int | None


class IncidentInFull(Incident):
    members: list[Member]
    entries: list[Entry]


@router.get("/alerts", response=Page[Alert])
def list_alerts(request: HttpRequest, cluster: str, filters: Query[AlertFilters], paging: Query[Paging]) -> Any:
    """An item per episode, latest first. A cluster that has sent nothing yet has none."""
    if not (found := Cluster.objects.filter(name=cluster.replace("\0", "")).first()):
        return paging.of([])
    page = paging.of(alerts(found, filters).order_by("-starts_at", "id"))
    patterns, platform = site_catalog().patterns, platform_of(found)
    for alert in page["items"]:
        alert.candidates = candidates(alert.labels, patterns, platform)
    return page


@router.get("/incidents", response=Page[Incident])
def list_incidents(request: HttpRequest, cluster: str, paging: Query[Paging]) -> Any:
    return paging.of(models.Incident.of(named(cluster)).order_by("-opened"))


@router.get("/incidents/{incident_id}", response=IncidentInFull)
def get_incident(request: HttpRequest, incident_id: int) -> Any:
    return get_object_or_404(models.Incident, pk=incident_id)


@router.post("/incidents/{incident_id}/changes", response=IncidentInFull)
def change_incident(request: HttpRequest, incident_id: int, change: IncidentEdit) -> Any:
    """Answers with the incident, or after a merge or a split with the one that received the members."""
    changed = apply(get_object_or_404(models.Incident, pk=incident_id), change, caller(request))
    return models.Incident.objects.get(pk=changed.pk)


@router.get("/incidents/{incident_id}/export")
def export_incident(
    request: HttpRequest,
    incident_id: int,
    style: Literal["markdown", "html"] = Query("markdown", alias="format"),  # type: ignore[type-arg]
    anonymous: bool = False,
) -> HttpResponse:
    return export_response(
        get_object_or_404(models.Incident, pk=incident_id), is_html=style == "html", anonymous=anonymous
    )
