"""Decides which upload has the latest word on each API object."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Max, QuerySet

from ingest import models
from ingest.facts import Fact
from ingest.rows import load_facts, state_models

_IDS_PER_UPDATE = 900


def mark_current(cluster: models.Cluster, uploads: Sequence[models.Upload], grown: models.Upload | None = None) -> None:
    """If all that changed is that a segment has `grown`, the kinds of object that it says nothing of are left alone."""
    newest_first = by_age(uploads)
    may_skip = grown and not models.Deletion.objects.filter(upload=grown).exists()
    for model in state_models():
        if may_skip and not model._default_manager.filter(upload=grown).exists():
            continue
        rows = model._default_manager.filter(upload__cluster=cluster)
        if len(uploads) == 1:
            rows.exclude(upload=uploads[0]).update(is_current=False)
            rows.filter(upload=uploads[0], is_current=False).update(is_current=True)
            continue
        wanted = current_ids(model, newest_first)
        present = set(rows.filter(is_current=True).values_list("pk", flat=True))
        for is_current, ids in ((True, sorted(wanted - present)), (False, sorted(present - wanted))):
            for start in range(0, len(ids), _IDS_PER_UPDATE):
                model._default_manager.filter(pk__in=ids[start : start + _IDS_PER_UPDATE]).update(is_current=is_current)


def by_age(uploads: Sequence[models.Upload]) -> list[models.Upload]:
    """Newest first. Loose files state no capture time, so they are as new as the latest thing in them."""

    def as_of(upload: models.Upload) -> datetime:
        return upload.as_of or upload.coverage.aggregate(end=Max("end"))["end"] or upload.created

    return sorted(uploads, key=lambda upload: (as_of(upload), upload.created), reverse=True)


def current_ids(model: type[models.ObjectState], newest_first: Sequence[models.Upload]) -> set[int]:
    if model is models.Event:
        # Of two copies of an event, the one with the higher count is the later.
        events = models.Event.objects.filter(upload__in=newest_first).order_by("count", "-pk")
        return set(dict(events.values_list("key", "pk")).values())
    ids: set[int] = set()
    seen: set[str] = set()
    listed: set[str] = set()
    present = _by_upload(model._default_manager.filter(upload__in=newest_first))
    deleted = _by_upload(models.Deletion.objects.filter(upload__in=newest_first, key__startswith=f"{model.__name__} "))
    for upload in newest_first:
        rows = present[upload.pk]
        ids.update(row_id for key, row_id in rows.items() if key not in seen and _scope(key) not in listed)
        seen.update(rows, (key.partition(" ")[2] for key in deleted[upload.pk]))
        # A stream carries changes, never a whole list.
        if rows and model.superseded == "always" and not upload.streamed_until:
            break
        # A bundle lists a namespace's objects in full, so one that it lacks is gone. A loose file may hold just a few.
        if upload.captured_at and model.superseded == "bundle":
            listed.update(map(_scope, rows))
    return ids


def current_facts(kinds: Iterable[type[Fact]], uploads: Sequence[models.Upload]) -> list[tuple[str, Fact]]:
    """The latest word of these uploads on each object, with the ID of the upload that gave it."""
    newest_first = by_age(uploads)
    return [
        located
        for kind in kinds
        for located in load_facts(kind, uploads, current_ids(getattr(models, kind.__name__), newest_first))
    ]


def _by_upload(rows: QuerySet[Any]) -> dict[UUID, dict[str, int]]:
    ids: dict[UUID, dict[str, int]] = defaultdict(dict)
    for upload_id, key, row_id in rows.order_by("pk").values_list("upload", "key", "pk"):
        ids[upload_id][key] = row_id
    return ids


def _scope(key: str) -> str:
    """A key's first part is its namespace or its owner. Objects with neither share one scope."""
    return key.partition("/")[0] if "/" in key else ""
