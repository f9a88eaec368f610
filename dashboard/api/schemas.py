"""What the API's answers share."""

from typing import Any, Generic, TypeVar

from django.db.models import Model
from django.shortcuts import get_object_or_404
from ninja import Field, Schema
from ninja.orm import create_schema
from pydantic import model_validator

from dashboard.links import line_url
from ingest import models
from ingest.analysis.api import split_file_id
from ingest.models import Cited
from patterns.signals import Citation

ItemT = TypeVar("ItemT")


def named(cluster: str) -> models.Cluster:
    return get_object_or_404(models.Cluster, name=cluster.replace("\0", ""))


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**12)

    def of(self, rows: Any) -> dict[str, Any]:
        count = len(rows) if isinstance(rows, list) else rows.count()
        return {"items": list(rows[self.offset : self.offset + self.limit]), "count": count}


class Page(Schema, Generic[ItemT]):
    items: list[ItemT]
    count: int


class Place(Schema):
    """A line of a file. `url` opens it in the site, and /uploads/{upload}/files/{file}/lines gives its text."""

    upload: str
    file: int
    line: int
    url: str

    @model_validator(mode="wrap")
    @classmethod
    def _from_source(cls, source: Any, handler: Any) -> Any:
        if isinstance(source, Citation):
            upload, file = split_file_id(source.file_id)
        elif isinstance(source, Cited):
            upload, file = str(source.upload_id), source.file
        else:
            return handler(source)
        return handler(
            {"upload": upload, "file": file, "line": source.line, "url": line_url(upload, file, source.line)}
        )


class _Sourced(Schema):
    source: Place

    @staticmethod
    def resolve_source(row: Any) -> Any:
        return row if isinstance(row, Cited) else row.source


def row_schema(model: type[Model]) -> Any:
    """A model's own fields, and the line that it was read from."""
    internal = {"id", "cluster", "upload", "file", "line", "key", "observation", "is_current"}
    fields = [field.name for field in model._meta.concrete_fields if field.name not in internal]
    return create_schema(model, name=model.__name__, fields=fields, base_class=_Sourced)
