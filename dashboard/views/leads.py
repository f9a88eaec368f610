"""The screen of leads."""

from django.http import HttpRequest

from dashboard.filters import bind
from dashboard.leads.focus import SUBJECTS, LeadFilters, NoFocusError
from dashboard.leads.ranking import rank_leads
from dashboard.views.base import Context, screen
from ingest.models import Cluster


@screen("leads", LeadFilters)
def lead_list(request: HttpRequest, cluster: Cluster, filters: LeadFilters) -> Context:
    # Subjects come from links, so the filter bar offers only the one in use.
    controls = [item for item in bind(LeadFilters, request.GET).controls if item.value or item.name not in SUBJECTS]
    try:
        return {"controls": controls, "ranking": rank_leads(cluster, filters)}
    except NoFocusError as error:
        return {"controls": controls, "obstacle": str(error)}
