from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from dashboard.queries.fleet import fleet_rows
from dashboard.tables import table
from ingest.changes import page_version
from ingest.models import Cluster


def fleet(request: HttpRequest) -> HttpResponse:
    context = {
        "version": page_version(None),
        "clusters": table(request, "clusters", fleet_rows(), "severity name since", 50),
        "names": Cluster.objects.order_by("name")[:500],
    }
    return render(request, "fleet.html", context)
