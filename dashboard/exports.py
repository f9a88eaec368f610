"""Audit requests as CSV."""

import csv
import io
from collections.abc import AsyncIterator, Generator, Iterable, Sequence
from pathlib import Path

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from dashboard.filters import AuditFilters
from dashboard.queries import audit
from ingest.models import Cluster

_COLUMNS = [
    "received",
    "latency_ms",
    "code",
    "user",
    "agent",
    "source_ip",
    "verb",
    "resource",
    "subresource",
    "namespace",
    "name",
    "node",
    "uri",
    "message",
    "audit_id",
]
_FORMULA_STARTS = ("=", "+", "-", "@")


def audit_csv(cluster: Cluster, filters: AuditFilters) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, f"{slugify(cluster.name) or 'cluster'}-audit.csv")
    chunks = _in_a_thread(_chunks(audit.audit_files(cluster), filters))
    return StreamingHttpResponse(
        chunks, content_type="text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )


def _chunks(files: Sequence[Path], filters: AuditFilters) -> Generator[str]:
    yield _as_csv([_COLUMNS])
    if not files:
        return
    with audit.select_requests(files, filters) as selection:
        for batch in audit.all_requests(selection):
            yield _as_csv([_inert(getattr(request, column)) for column in _COLUMNS] for request in batch)


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    # Every field is quoted, since a spreadsheet may also split on a semicolon or a tab.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue()


def _inert(value: object) -> object:
    """A client chooses its own user agent, and a spreadsheet would run one that looks like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value


async def _in_a_thread(chunks: Generator[str]) -> AsyncIterator[str]:
    """Under ASGI, Django would gather a plain iterator in memory before sending any of it."""
    try:
        while chunk := await sync_to_async(lambda: next(chunks, ""))():
            yield chunk
    finally:
        await sync_to_async(chunks.close)()
