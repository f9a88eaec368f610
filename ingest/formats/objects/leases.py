"""Leases. Whether one is stale depends on when it was captured, so the diagnosis decides that."""

from ingest.formats.documents.view import View
from ingest.formats.objects.parsed import Parsed


def read_lease(view: View, parsed: Parsed) -> None:
    renewed = view.time("spec.renewTime")
    parsed.status(view, [], last=renewed.isoformat() if renewed else "")
