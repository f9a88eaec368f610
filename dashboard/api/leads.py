"""Leads."""

from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Query, Router, Schema
from ninja.errors import HttpError

from dashboard.api.schemas import Page, Place, named
from dashboard.leads.focus import LeadFilters, NoFocusError, UnknownSubjectError
from dashboard.leads.lead import Gap, Reason
from dashboard.leads.ranking import rank_leads

router = Router(tags=["leads"])


class LeadEvidence(Schema):
    file: str
    line: int
    text: str
    source: Place


class Lead(Schema):
    kind: Literal["log", "change", "client"]
    title: str
    component: str
    first: datetime
    count: int
    score: float = Field(description="The sum of the reasons' points. It orders leads, and is no probability.")
    reasons: list[Reason]
    evidence: list[LeadEvidence]


class LeadFocus(Schema):
    label: str
    start: datetime
    end: datetime
    node: str
    component: str


class ComparedPeriods(Schema):
    since: datetime = Field(description="The baseline runs from here to `start`, and the window from there to `end`.")
    start: datetime
    end: datetime


class ComparedLogs(Schema):
    periods: ComparedPeriods | None
    window_lines: int
    baseline_lines: int
    templates: int
    peers: list[str]


class Leads(Page[Lead]):
    focus: LeadFocus | None = None
    logs: ComparedLogs | None = None
    not_compared: list[Gap]


@router.get("/leads", response=Leads)
def list_leads(request: HttpRequest, cluster: str, filters: Query[LeadFilters]) -> Any:
    """What differs around a crash, an exit, an alert or a range, strongest first. A lead is never a verdict."""
    try:
        ranking = rank_leads(named(cluster), filters)
    except UnknownSubjectError as error:
        raise HttpError(404, str(error)) from error
    except NoFocusError as error:
        return {"items": [], "count": 0, "not_compared": [Gap("no_focus", str(error))]}
    items = [
        {
            **vars(lead),
            "score": lead.score,
            "evidence": [{"file": at.file, "line": at.line, "text": at.text, "source": at} for at in lead.evidence],
        }
        for lead in ranking.leads
    ]
    return {
        "items": items,
        "count": ranking.found,
        "focus": ranking.focus,
        "logs": ranking.logs,
        "not_compared": ranking.gaps,
    }
