"""Converts between the plain records of the analysis and their database rows."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import chain, islice
from typing import Any, TypeVar

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, CharField, IntegerField, Model, TextField
from msgspec.structs import asdict

from ingest import models
from ingest.analysis.capture import Capture, file_id, split_file_id
from ingest.facts import Fact
from patterns.signals import Citation, Coverage, Origin, Signal

ModelT = TypeVar("ModelT", bound=Model)

_BATCH_ROWS = 2000
_TAKEN_AS_THEY_ARE = (BooleanField, CharField, IntegerField, TextField)


def state_models() -> list[type[models.ObjectState]]:
    return [model for model in apps.get_app_config("ingest").get_models() if issubclass(model, models.ObjectState)]


def replace_rows(upload: models.Upload, capture: Capture) -> None:
    facts: dict[str, list[Fact]] = defaultdict(list)
    for fact in capture.facts:
        facts[type(fact).__name__].append(fact)
    tables: dict[type[Model], Iterable[dict[str, Any]]] = {
        models.SourceFile: map(asdict, capture.files),
        models.Problem: map(asdict, capture.problems),
        models.Signal: map(_signal_row, capture.signals),
        models.Coverage: map(_coverage_row, capture.coverage),
        **{apps.get_model("ingest", name): map(asdict, found) for name, found in facts.items()},
    }
    for model in {*tables, *state_models()}:
        model._default_manager.filter(upload=upload).delete()
    for model, rows in tables.items():
        insert_values(model, rows, upload_id=upload.pk)


def insert(model: type[ModelT], rows: Iterable[ModelT]) -> None:
    model._default_manager.bulk_create(rows, batch_size=_BATCH_ROWS)


def insert_values(model: type[Model], rows: Iterable[Mapping[str, Any]], **shared: Any) -> None:
    """Insert plain values, each under its field's `attname`. `bulk_create` would hold the lock five times as long."""
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    varying = [field for field in fields if field.attname in first]
    fixed = [field for field in fields if field.attname not in first]
    constants = [field.get_db_prep_save(shared.get(field.attname, field.get_default()), database) for field in fixed]
    adapted = [(index, field) for index, field in enumerate(varying) if not isinstance(field, _TAKEN_AS_THEY_ARE)]

    def values(row: Mapping[str, Any]) -> list[Any]:
        found = [row[field.attname] for field in varying]
        for index, field in adapted:
            found[index] = field.get_db_prep_save(found[index], database)
        return found + constants

    table = database.ops.quote_name(model._meta.db_table)
    columns = ", ".join(database.ops.quote_name(str(field.column)) for field in (*varying, *fixed))
    statement, pending = (
        f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})",
        chain([first], rows),
    )
    with database.cursor() as cursor:
        while batch := list(map(values, islice(pending, _BATCH_ROWS))):
            cursor.executemany(statement, batch)


def load_signals(uploads: Iterable[models.Upload], path_of: Callable[[str], str]) -> list[Signal]:
    return [
        _signal(row, path_of)
        for upload in uploads
        for row in models.Signal.objects.filter(upload=upload).order_by("id").iterator()
    ]


def load_coverage(uploads: Iterable[models.Upload]) -> list[Coverage]:
    return [
        Coverage(
            source=row.source,
            start=row.start,
            end=row.end,
            origin=_origin(row),
            file_id=file_id(str(upload.pk), row.file),
            year_guessed=row.year_guessed,
        )
        for upload in uploads
        for row in upload.coverage.order_by("id")
    ]


def load_facts(kind: type[Fact], uploads: Iterable[models.Upload], ids: Container[int]) -> list[tuple[str, Fact]]:
    """Return the facts that have these row IDs, each with the ID of its upload."""
    rows = apps.get_model("ingest", kind.__name__).objects.filter(upload__in=uploads).order_by("pk")
    names = kind.__struct_fields__
    return [
        (str(upload_id), kind(**dict(zip(names, values, strict=True))))
        for row_id, upload_id, *values in rows.values_list("pk", "upload_id", *names)
        if row_id in ids
    ]


def cited_by(citation: Citation) -> dict[str, Any]:
    """The fields of a `Cited` row."""
    upload_id, number = split_file_id(citation.file_id)
    return {"upload_id": upload_id, "file": number, "line": citation.line}


def _signal_row(signal: Signal) -> dict[str, Any]:
    row = {**asdict(signal), **asdict(signal.origin)}
    del row["origin"], row["citation"], row["field_citations"]
    return {
        **row,
        "file": split_file_id(signal.citation.file_id)[1],
        "line": signal.citation.line,
        "field_lines": {name: [item.line for item in cited] for name, cited in signal.field_citations.items()},
    }


def _coverage_row(coverage: Coverage) -> dict[str, Any]:
    row = {**asdict(coverage), **asdict(coverage.origin), "file": split_file_id(coverage.file_id)[1]}
    del row["origin"], row["file_id"]
    return row


def _signal(row: models.Signal, path_of: Callable[[str], str]) -> Signal:
    source = file_id(str(row.upload_id), row.file)

    def cite(line: int) -> Citation:
        return Citation(path_of(source), line, "", source)

    return Signal(
        kind=row.kind,
        time=row.time,
        end=row.end,
        citation=cite(row.line),
        origin=_origin(row),
        fields={name: tuple(value) if isinstance(value, list) else value for name, value in row.fields.items()},
        count=row.count,
        time_inferred=row.time_inferred,
        field_citations={name: tuple(map(cite, lines)) for name, lines in row.field_lines.items()},
        keys=bytes(row.keys),
    )


def _origin(row: models.Signal | models.Coverage) -> Origin:
    return Origin(row.component, row.node, row.namespace, row.pod, row.stream)
