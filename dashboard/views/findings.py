from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ingest.models import Finding


def finding(request: HttpRequest, cluster_id: int, key: str) -> HttpResponse:
    row = get_object_or_404(Finding.objects.select_related("cluster"), cluster_id=cluster_id, key=key)
    return render(request, "finding.html", {"cluster": row.cluster, "row": row, "finding": row.detail})
