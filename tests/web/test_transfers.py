from dataclasses import replace
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from ingest.intake.transfers import delete_abandoned
from ingest.models import Transfer, Upload
from ingest.storage import local_path
from tests.builders import AUDIT_STACK

LOG = AUDIT_STACK.encode()


def announce(client, *sizes, name="east.log"):
    files = [{"name": name, "size": size} for size in sizes]
    return client.post("/api/v1/transfers", {"files": files}, content_type="application/json")


@pytest.fixture
def url(api):
    return f"/api/v1/transfers/{announce(api, len(LOG), 0).json()['id']}"


def test_chunks_that_repeat_and_overlap_make_the_file_once(api, url, work):
    for start, end in ((0, 100), (0, 100), (50, 200)):
        assert api.put(f"{url}/files/0?offset={start}", LOG[start:end]).status_code == 204
    assert api.get(url).json()["received"] == [200, 0]
    assert api.post(f"{url}/finish").status_code == 409
    api.put(f"{url}/files/0?offset=200", LOG[200:])
    assert api.post(f"{url}/finish").json() == api.post(f"{url}/finish").json()
    assert api.put(f"{url}/files/0?offset=0", b"late").status_code == 404
    work()
    upload = Upload.objects.get()
    assert (upload.cluster.name, upload.summary["counts"]["crashes"]) == ("east", 1)
    assert local_path(upload.originals.first().file.name).read_bytes() == LOG


@pytest.mark.parametrize(
    ("place", "status"),
    [("0?offset=1", 409), ("0?offset=-1", 400), ("1?offset=0", 400), ("2?offset=0", 400), ("-2?offset=0", 400)],
)
def test_a_chunk_out_of_place_is_refused_and_writes_nothing(place, status, api, url):
    assert api.put(f"{url}/files/{place}", b"x").status_code == status
    assert api.get(url).json()["received"] == [0, 0]


@pytest.mark.parametrize(
    ("limit", "value", "status"), [("max_upload_bytes", 9, 413), ("min_free_disk_bytes", 2**60, 507)]
)
def test_a_limit_refuses_the_announcement_and_names_its_setting(limit, value, status, api, settings):
    settings.LIMITS = replace(settings.LIMITS, **{limit: value})
    response = announce(api, 5, 5)
    assert (response.status_code, f"PLANEWATCH_{limit.upper()}" in response.json()["detail"]) == (status, True)
    assert not Transfer.objects.exists()


def test_cancelled_and_abandoned_transfers_leave_no_files(api, url):
    announce(api, 1)
    announce(api, 2)
    folders = {transfer.sizes[0]: local_path(transfer.folder) for transfer in Transfer.objects.all()}
    Transfer.objects.filter(sizes=[1]).update(touched=timezone.now() - timedelta(hours=25))
    api.delete(url)
    delete_abandoned()
    assert [size for size, folder in folders.items() if folder.exists()] == [2]


def test_a_transfer_needs_credentials():
    assert announce(Client(), 1).status_code == 401


def test_only_an_administrator_downloads_an_original(ingest, user, admin_client):
    upload = ingest({"a<b>.html": LOG})
    url = f"/uploads/{upload.pk}/originals/{upload.originals.get().pk}/"
    assert (user.get(url).status_code, url in user.get(f"/uploads/{upload.pk}/").text) == (403, False)
    assert url in admin_client.get(f"/uploads/{upload.pk}/").text
    response = admin_client.get(url)
    assert (b"".join(response.streaming_content), response["Content-Type"]) == (LOG, "application/octet-stream")
    assert response["Content-Disposition"].startswith("attachment")
