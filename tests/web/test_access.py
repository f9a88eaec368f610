from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from dashboard.credentials import issue_sign_in_path, issue_token, revoke_tokens
from dashboard.models import ApiToken, SignInLink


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


def test_a_token_expires_and_shows_its_last_use(client):
    headers = {"Authorization": f"Bearer {issue_token('ci', days=1)}"}
    assert ApiToken.objects.get().last_used is None
    assert client.get("/api/v1/clusters", headers=headers).status_code == 200
    assert timezone.now() - ApiToken.objects.get().last_used < timedelta(minutes=1)
    ApiToken.objects.update(expires=timezone.now())
    assert client.get("/api/v1/clusters", headers=headers).status_code == 401


def test_wrong_passwords_lock_out_that_name_from_that_address_for_a_while(client, django_user_model):
    django_user_model.objects.create_user("sre", password="correct horse battery")

    def sign_in(password, address="192.0.2.1"):
        return Client().post("/sign-in/", {"username": "sre", "password": password}, REMOTE_ADDR=address)

    assert [sign_in("guess").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    refusal = sign_in("correct horse battery")
    assert (refusal.status_code, "Wait 15 minutes" in refusal.text) == (429, True)
    assert sign_in("correct horse battery", "192.0.2.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("correct horse battery").status_code == 302


def test_no_page_may_run_an_inline_script(user):
    policy = user.get("/")["Content-Security-Policy"]
    assert "default-src 'self';" in policy
    assert "script-src" not in policy
