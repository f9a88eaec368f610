"""What machines ask of the site: whether it is up, whether it is ready, and its metrics."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_LATEST

from dashboard.access.permissions import Access, Permission
from dashboard.credentials import token_for
from dashboard.gate import NO_CREDENTIALS
from dashboard.monitoring import exposition, readiness


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok\n", content_type="text/plain")


@login_not_required
@never_cache
def readyz(request: HttpRequest) -> HttpResponse:
    checks = readiness()
    return JsonResponse(checks, status=200 if set(checks.values()) == {"ok"} else 503)


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    holder = token_for(request.headers.get("Authorization", "")) or request.user
    if getattr(holder, "is_anonymous", False):
        return JsonResponse({"detail": NO_CREDENTIALS}, status=401)
    if Permission.READ not in Access.of(holder).on(None):
        return JsonResponse({"detail": "Metrics need a token or a role that can read all clusters."}, status=403)
    return HttpResponse(exposition(), content_type=CONTENT_TYPE_LATEST)
