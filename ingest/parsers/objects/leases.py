"""Leases. Whether one is stale depends on when it was captured, so the diagnosis decides that."""

from ingest.parsers.objects.parsed import Parsed
from ingest.parsers.view import View


def read_lease(view: View, parsed: Parsed) -> None:
    renewed = view.time("spec.renewTime")
    parsed.status(view, [], last=renewed.isoformat() if renewed else "")
