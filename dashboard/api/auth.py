"""The API takes a token, or the session of someone who is signed in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja.security import HttpBearer, SessionAuth

from dashboard.access.rules import authorize
from dashboard.credentials import token_for
from dashboard.gate import NO_CREDENTIALS
from dashboard.models import ApiToken
from ingest.models import Cluster


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        return token_for(f"Bearer {token}")


class SenderToken(HttpBearer):
    """Also takes the token as the password of basic authentication."""

    def __call__(self, request: HttpRequest) -> ApiToken | None:
        return self.authenticate(request, request.headers.get("Authorization", ""))

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        return token_for(token)


class Session(SessionAuth):
    def __call__(self, request: HttpRequest) -> Any:
        # Without this, a bad token would be answered with a complaint about CSRF.
        return super().__call__(request) if request.user.is_authenticated else None


AUTHENTICATORS = [Token(), Session()]


def credentials_required(view: Callable[..., HttpResponse]) -> Any:
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if any(authenticate(request) for authenticate in AUTHENTICATORS):
            return view(request, *args, **kwargs)
        return JsonResponse({"detail": NO_CREDENTIALS}, status=401)

    return guarded


def authorized(operation: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(operation)
    def guarded(request: HttpRequest, **arguments: Any) -> Any:
        authorize(request, operation, arguments)
        return operation(request, **arguments)

    return guarded


def token_cluster(request: HttpRequest) -> Cluster | None:
    return getattr(getattr(request, "auth", None), "cluster", None)


def caller(request: HttpRequest) -> str:
    credential = getattr(request, "auth", None)
    return f"token {credential.name}" if isinstance(credential, ApiToken) else request.user.get_username()
