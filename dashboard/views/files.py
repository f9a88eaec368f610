"""The file viewer."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ingest.models import SourceFile
from ingest.storage import open_texts

PAGE_LINES = 400
_LINES_BEFORE = 100
# Long lines are shown whole only when they are the one asked for.
_LINE_CHARACTERS = 3000


def viewer(request: HttpRequest, upload_id: UUID, number: int) -> HttpResponse:
    file = get_object_or_404(SourceFile.objects.select_related("upload__cluster"), upload_id=upload_id, number=number)
    target, start = _line_number(request, "line"), _line_number(request, "from")
    error = ""
    if request.GET.get("line") and not 1 <= target <= file.lines:
        error, target = f"Give a line from 1 to {file.lines:,}.", 0
    first = min(max(start or target - _LINES_BEFORE, 1), max(file.lines, 1))
    with open_texts() as texts:
        lines = texts.of(file).lines(first, PAGE_LINES)
    rows = [
        (line, text, 0) if line == target else (line, text[:_LINE_CHARACTERS], max(len(text) - _LINE_CHARACTERS, 0))
        for line, text in enumerate(lines, first)
    ]
    last = first + len(rows) - 1
    context = {
        "cluster": file.upload.cluster,
        "file": file,
        "rows": rows,
        "target": target,
        "error": error,
        "first": first,
        "last": last,
        "earlier": max(first - PAGE_LINES, 1) if first > 1 else 0,
        "later": last + 1 if last < file.lines else 0,
        "final_page": max(file.lines - PAGE_LINES + 1, 1),
    }
    return render(request, "file.html", context)


def _line_number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "").replace(",", "").strip()
    return int(text) if text.isdecimal() and len(text) < 15 else 0
