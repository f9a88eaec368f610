import re
import uuid
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from dashboard.credentials import issue_sign_in_path, issue_token, revoke_tokens
from dashboard.models import SignInLink

PUBLIC = {"healthz", "sign-in/", "sign-in/<str:secret>/"}


def routes(patterns, prefix=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def test_every_route_refuses_a_stranger(client):
    private = set(routes(get_resolver().url_patterns)) - PUBLIC - {"api/v1/"}
    assert len(private) > 10
    for route in private:
        path = "/" + re.sub(r"<[^>]+>", "1", re.sub(r"<[^>]*upload_id>", str(uuid.uuid4()), route))
        responses = [getattr(client, method)(path) for method in ("get", "post", "put", "delete")]
        outcomes = {response.get("Location", "").partition("?")[0] or response.status_code for response in responses}
        assert outcomes - {405} in ({401}, {"/sign-in/"}), route


def test_healthz_needs_nothing(client):
    assert client.get("/healthz").status_code == 200


def test_a_sign_in_link_works_once():
    path = issue_sign_in_path()
    first, second = Client(), Client()
    first.get(path)
    assert first.get("/").status_code == 200
    assert "already been used" in second.get(path, follow=True).text
    assert second.get("/").status_code == 302


def test_a_sign_in_link_expires(client):
    path = issue_sign_in_path()
    SignInLink.objects.update(expires=timezone.now() - timedelta(seconds=1))
    client.get(path)
    assert client.get("/").status_code == 302


def test_the_administrator_has_no_password(django_user_model):
    issue_sign_in_path()
    assert not django_user_model.objects.get().has_usable_password()


def test_a_token_works_until_it_is_revoked(client):
    headers = {"Authorization": f"Bearer {issue_token('ci')}"}
    assert "/api/v1/uploads" in client.get("/api/v1/openapi.json", headers=headers).json()["paths"]
    revoke_tokens("ci")
    assert client.get("/api/v1/openapi.json", headers=headers).status_code == 401


@pytest.mark.parametrize("path", ["/uploads/", "/api/v1/uploads?cluster=x"])
def test_a_session_cannot_upload_without_a_csrf_token(django_user_model, path):
    client = Client(enforce_csrf_checks=True)
    client.force_login(django_user_model.objects.create_user("sre"))
    assert client.post(path, {"pasted": "x"}).status_code == 403
