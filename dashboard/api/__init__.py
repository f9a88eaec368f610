"""The REST API, under /api/v1/."""

import logging

from django.core.exceptions import ValidationError
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError

from dashboard.api import clusters, deliveries, incidents, screens, search, transfers, uploads
from dashboard.api.auth import AUTHENTICATORS, credentials_required
from dashboard.gate import DATABASE_DOWN, NO_CREDENTIALS

api = NinjaAPI(
    title="Planewatch",
    version="1",
    urls_namespace="api",
    auth=AUTHENTICATORS,
    docs=Swagger(settings={"validatorUrl": None}),
    docs_decorator=credentials_required,
)
for module in (uploads, transfers, clusters, screens, search, deliveries, incidents):
    api.add_router("", module.router)


@api.exception_handler(AuthenticationError)
def _unauthenticated(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    return api.create_response(request, {"detail": NO_CREDENTIALS}, status=401)


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return api.create_response(request, {"detail": " ".join(error.messages)}, status=400)


@api.exception_handler(DatabaseError)
def _database_fault(request: HttpRequest, error: DatabaseError) -> HttpResponse:
    logging.getLogger(__name__).error("The database failed a request: %s", error)
    return api.create_response(request, {"detail": DATABASE_DOWN}, status=503)
