"""Bulk inserts that hold the database's write lock as briefly as they can."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, CharField, IntegerField, Model, TextField

T = TypeVar("T")
Row = Mapping[str, Any]
# Opens a transaction, such as a job's `Lease.fence`.
Transaction = Callable[[], AbstractContextManager[object]]

ROWS_PER_TRANSACTION = 5000
IDS_PER_QUERY = 900
_TAKEN_AS_THEY_ARE = (BooleanField, CharField, IntegerField, TextField)


def in_groups(items: Iterable[T], size: int) -> Iterator[list[T]]:
    items = iter(items)
    while group := list(islice(items, size)):
        yield group


def insert_values(model: type[Model], rows: Iterable[Row], **shared: Any) -> None:
    for insert in prepare_inserts(model, rows, **shared):
        insert()


def prepare_inserts(model: type[Model], rows: Iterable[Row], **shared: Any) -> Iterator[Callable[[], None]]:
    """Convert plain values, each under its field's `attname`, and yield calls that only have to insert them.

    Converting is most of the work, and `bulk_create` would do it inside the transaction.
    """
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    varying = [field for field in fields if field.attname in first]
    fixed = [field for field in fields if field.attname not in first]
    constants = [field.get_db_prep_save(shared.get(field.attname, field.get_default()), database) for field in fixed]
    adapted = [(index, field) for index, field in enumerate(varying) if not isinstance(field, _TAKEN_AS_THEY_ARE)]

    def values(row: Row) -> list[Any]:
        found = [row[field.attname] for field in varying]
        for index, field in adapted:
            found[index] = field.get_db_prep_save(found[index], database)
        return found + constants

    table = database.ops.quote_name(model._meta.db_table)
    columns = ", ".join(database.ops.quote_name(str(field.column)) for field in (*varying, *fixed))
    statement = f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    for group in in_groups(map(values, chain([first], rows)), ROWS_PER_TRANSACTION):
        yield partial(_execute, statement, group)


def _execute(statement: str, rows: Sequence[Sequence[Any]]) -> None:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(statement, rows)
