"""Tests of views and jobs in this process. Those in tests/site run the real servers."""

import pytest
from django.contrib.contenttypes.management import create_contenttypes
from django.core.files.base import ContentFile
from django.db.models.signals import post_migrate
from django.test import Client

from dashboard.credentials import issue_token
from ingest.intake.uploads import receive
from ingest.models import Job
from ingest.pipeline import segments
from ingest.tasks import run_job
from tests.builders import as_bytes


@pytest.fixture(autouse=True, scope="session")
def _quick_flush():
    """Emptying the database after a test would create Django's unused permissions and content types again."""
    post_migrate.disconnect(create_contenttypes)
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


@pytest.fixture(autouse=True)
def _database(transactional_db):
    """Commits are real, since jobs depend on them."""


@pytest.fixture(autouse=True)
def _no_gathering(monkeypatch):
    """No other batch is on its way, so there is nothing to wait for."""
    monkeypatch.setattr(segments, "GATHER_SECONDS", 0)


@pytest.fixture
def work():
    """Run every queued job."""

    def run_all():
        while job := Job.objects.filter(state="queued").order_by("id").first():
            run_job(job.pk)

    return run_all


@pytest.fixture
def send():
    return lambda files, cluster="prod": receive(
        cluster, [ContentFile(as_bytes(data), name) for name, data in files.items()], "test"
    )


@pytest.fixture
def ingest(send, work):
    def send_and_work(files, cluster="prod"):
        upload = send(files, cluster)
        work()
        upload.refresh_from_db()
        upload.cluster.refresh_from_db()
        return upload

    return send_and_work


@pytest.fixture
def user(client, django_user_model):
    sre = django_user_model.objects.create_user("sre")
    sre.grants.create(role="responder")
    client.force_login(sre)
    return client


@pytest.fixture
def api():
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {issue_token('test')}"})


@pytest.fixture
def deliver(api):
    def post(*alerts):
        response = api.post(
            "/api/v1/hooks/alertmanager", {"version": "4", "alerts": alerts}, content_type="application/json"
        )
        assert response.status_code == 200, response.text

    return post


@pytest.fixture
def push(api):
    """Stream a batch, and leave its job queued."""

    def post(route, items, cluster="prod"):
        response = api.post(f"/api/v1/streams/{route}?cluster={cluster}", items, content_type="application/json")
        assert response.status_code == 200, response.text

    return post


@pytest.fixture
def ask(api):
    def get(route, **query):
        response = api.get(f"/api/v1/{route}", {"cluster": "prod", **query})
        assert response.status_code == 200, response.text
        return response.json()

    return get
