"""Which errors of a real database are waited out, and which are faults of the work."""

import pytest
from django.db import OperationalError, connection, transaction

from ingest.storage.outages import describe_outage

FAULTY_QUERIES = {"sqlite": "SELECT missing FROM nowhere", "postgresql": "DISCARD SEQUENCES; SELECT lastval()"}


def test_a_faulty_query_is_no_outage(db):
    with pytest.raises(OperationalError) as raised, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(FAULTY_QUERIES[connection.vendor])
    assert describe_outage(raised.value) == ""


def test_a_database_that_cannot_be_opened_is_an_outage(db, tmp_path):
    other = connection.copy()
    other.settings_dict |= {"NAME" if connection.vendor == "sqlite" else "HOST": str(tmp_path / "gone/db")}
    with pytest.raises(OperationalError) as raised:
        other.ensure_connection()
    assert describe_outage(raised.value) == "the database is not available"
