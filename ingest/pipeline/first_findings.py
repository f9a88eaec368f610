"""Matches what has been read of a long upload so far. What it finds has no verdict, since the rest may overturn it."""

import logging
import time
from collections.abc import Sequence

from django.db import transaction

from ingest.analysis.captures.capture import Capture
from ingest.analysis.captures.reader import CaptureReader
from ingest.analysis.evaluation import merge_capture
from ingest.jobs.changes import announce
from ingest.models import Upload
from ingest.models.uploads import State
from patterns.engine import match
from patterns.schema import Pattern

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 6.0
# So that looking takes at most a twentieth of the reading.
READING_PER_LOOK = 20
_MOST = 5


class FirstFindings:
    def __init__(self, upload: Upload, patterns: Sequence[Pattern]) -> None:
        self._upload, self._patterns = upload, patterns
        self._due = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def look_if_due(self, reader: CaptureReader) -> None:
        if (began := time.monotonic()) < self._due:
            return
        try:
            if found := self._find(reader.so_far()):
                self._save(found)
        except Exception as error:
            # This runs in the middle of a file, whose reading must not suffer.
            logger.warning("No first findings for upload %s: %r", self._upload.pk, error)
        now = time.monotonic()
        self._due = now + max(SECONDS_BETWEEN_LOOKS, (now - began) * READING_PER_LOOK)

    def _find(self, capture: Capture) -> list[dict[str, object]]:
        return [
            {"pattern": finding.pattern, "title": finding.title, "file": cited.file, "line": cited.line}
            for finding in match(self._patterns, merge_capture(capture, self._patterns))
            if finding.verdict in ("confirmed", "likely") and not finding.past
            for cited in finding.evidence[:1]
        ]

    @transaction.atomic
    def _save(self, found: Sequence[dict[str, object]]) -> None:
        row = Upload.objects.filter(pk=self._upload.pk, state__in=(State.QUEUED, State.RUNNING))
        if (known := row.select_for_update(no_key=True).values_list("first_findings", flat=True).first()) is None:
            return
        by_pattern: dict[object, dict[str, object]] = {}
        for finding in (*known, *found):
            by_pattern.setdefault(finding["pattern"], finding)
        if (merged := list(by_pattern.values())[:_MOST]) != known:
            row.update(first_findings=merged)
            announce(self._upload.cluster_id, "progress")
