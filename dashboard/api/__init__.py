"""The REST API, under /api/v1/."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError

from dashboard.api import clusters, screens, search, uploads
from dashboard.api.auth import AUTHENTICATORS, credentials_required
from dashboard.gate import NO_CREDENTIALS

api = NinjaAPI(
    title="Planewatch",
    version="1",
    urls_namespace="api",
    auth=AUTHENTICATORS,
    docs=Swagger(settings={"validatorUrl": None}),
    docs_decorator=credentials_required,
)
for module in (uploads, clusters, screens, search):
    api.add_router("", module.router)


@api.exception_handler(AuthenticationError)
def _unauthenticated(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return api.create_response(request, {"detail": NO_CREDENTIALS}, status=401)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return api.create_response(request, {"detail": " ".join(error.messages)}, status=400)
