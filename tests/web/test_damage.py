"""What damaged files give can be stored and shown."""

import pytest
from django.apps import apps
from django.urls import reverse

from dashboard.templatetags.planewatch import SCREENS
from tests.builders import AUDIT_STACK, audit_event, json_lines, tar_of, webhook_warning
from tests.parsers.test_properties import damaged_files

NUL = "a\0b"
NUL_IN_EVERY_NAME = {
    "audit.log": json_lines(
        audit_event(NUL, user=NUL, verb=NUL, code=403, objectRef={"resource": NUL}, annotations={"failed-open.x": NUL})
    ),
    "journal.json": json_lines({"MESSAGE": AUDIT_STACK, "_HOSTNAME": NUL, "SYSLOG_IDENTIFIER": NUL, "_PID": NUL}),
    "azure.json": json_lines(
        {"category": NUL, "properties": {"log": webhook_warning("09:00:00.000000", name=NUL), "pod": NUL}}
    ),
}


def holds_nul(value):
    if isinstance(value, list | tuple | dict):
        return any(map(holds_nul, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str) and "\0" in value


def tables_holding_nul():
    """SQLite takes it, and PostgreSQL would fail the upload."""
    return [model.__name__ for model in apps.get_models() if holds_nul(list(model.objects.values_list()))]


@pytest.mark.parametrize("seed", [None, 0])
def test_damaged_files_are_stored_and_every_screen_opens(seed, ingest, user):
    upload = ingest({"bundle.tar": tar_of(NUL_IN_EVERY_NAME if seed is None else damaged_files(seed))})
    assert (upload.state, upload.error, bool(upload.log_index)) == ("done", "", True)
    assert tables_holding_nul() == []
    assert {user.get(reverse(screen, args=[upload.cluster_id])).status_code for screen in SCREENS} == {200}
