"""Keeps the present state of streamed objects when retention deletes the segments that hold it.

A stream sends an object only when it changes, so the latest copy of a quiet node may be weeks old.
"""

import io
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, Sum

from ingest.analysis.captures.capture import file_id
from ingest.analysis.captures.reader import CaptureReader
from ingest.formats.layouts import STREAMED_OBJECTS
from ingest.models import Cluster, Observation, Upload
from ingest.models.uploads import State
from ingest.storage import adopt, open_texts, publish
from ingest.storage.originals import ORIGINAL, write_original
from ingest.store.catalog import site_catalog
from ingest.store.marks import mark_changed
from ingest.store.reports import summary_fields
from ingest.store.saving import file_inserts, write_ahead


class PresentState:
    """The copies of live objects that only these expired uploads hold. Use it with the cluster locked."""

    def __init__(self, cluster: Cluster, expired: Sequence[Upload]) -> None:
        self._cluster = cluster
        segments = [upload for upload in expired if upload.streamed_until]
        other_copies = Observation.objects.filter(api_object=OuterRef("api_object"), upload__cluster=cluster)
        # A deletion is needed for as long as an older copy could take its place. Events are history.
        current = Observation.objects.filter(upload__in=segments, is_current=True).exclude(
            api_object__startswith="Event/"
        )
        current = current.filter(~Q(kinds=["Deletion"]) | Exists(other_copies.exclude(upload__in=expired)))
        self._places = sorted(set(current.values_list("upload", "file", "line")))
        counts = Counter(upload_id for upload_id, _, _ in self._places)
        self.holders = [segment for segment in segments if segment.pk in counts]
        # If they hold nothing else, they are what an earlier run kept.
        self.is_alone = all(
            item.files.aggregate(lines=Sum("lines"))["lines"] == counts[item.pk] for item in self.holders
        )

    def keep(self) -> Upload:
        """Copy it into a segment of its own."""
        with open_texts() as texts:
            text_of = cache(lambda upload, number: texts.by_id(file_id(str(upload), number)))
            text = b"".join(
                text_of(upload, number).excerpt(line, line + 1).data for upload, number, line in self._places
            )
        until = max(segment.streamed_until for segment in self.holders if segment.streamed_until)
        kept = self._cluster.uploads.create(
            name=f"Objects unchanged since {until:%Y-%m-%d}",
            size=len(text),
            sender="a stream",
            created=until,
            streamed_until=until,
            state=State.DONE,
            percent=100,
            included=True,
        )
        with tempfile.TemporaryDirectory(dir=settings.WORK_DIR) as name:
            self._store(kept, text, Path(name))
        return kept

    def _store(self, kept: Upload, text: bytes, folder: Path) -> None:
        with CaptureReader(str(kept.pk), folder, site_catalog().patterns, settings.LIMITS) as reader:
            reader.add(STREAMED_OBJECTS, reader.walker.walk_file(STREAMED_OBJECTS, io.BytesIO(text)))
            capture = reader.finish()
        summary = summary_fields(capture)
        # Current at once, since the copies that they replace are deleted before the cluster is next evaluated.
        reading = write_ahead(kept, capture, nullcontext, is_current=True)
        for insert in file_inserts(kept, capture):
            insert()
        original = publish(f"{kept.folder}/{ORIGINAL}", write_original([(STREAMED_OBJECTS, len(text), [text])], folder))
        pack = publish(f"{kept.folder}/text.pack", capture.pack)
        adopt(original, pack)
        kept.originals.create(name=ORIGINAL, file=original)
        Upload.objects.filter(pk=kept.pk).update(reading=reading, pack=pack, **summary)
        mark_changed(self._cluster, kept)
