"""Sorting and paging for tables, kept in the URL."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import F, QuerySet
from django.http import HttpRequest

from ingest.models import ObjectState


@dataclass(frozen=True)
class Table:
    name: str
    sort: str
    page: "Page[Any]"

    @property
    def sort_parameter(self) -> str:
        return f"{self.name}_sort"

    @property
    def page_parameter(self) -> str:
        return f"{self.name}_page"

    def __bool__(self) -> bool:
        return bool(self.page.paginator.count)


class Fetched:
    """Rows that are sorted and paged by their source. `fetch` is given the sort, a limit and an offset."""

    def __init__(self, total: int, fetch: Callable[[str, int, int], Sequence[Any]], sort: str = "") -> None:
        self.total, self.fetch, self._sort = total, fetch, sort

    def __len__(self) -> int:
        return self.total

    def __getitem__(self, window: slice) -> Sequence[Any]:
        return self.fetch(self._sort, window.stop - window.start, window.start)


def table(
    request: HttpRequest,
    name: str,
    rows: QuerySet[Any, Any] | Sequence[Any] | Fetched,
    columns: str,
    per_page: int = 25,
) -> Table:
    """`columns` names the sortable fields. The first is the default, and a leading `-` makes that descending."""
    default, *others = columns.split()
    sort = request.GET.get(f"{name}_sort", default)
    if sort.removeprefix("-") not in (default.removeprefix("-"), *others):
        sort = default
    ordered: Any = Fetched(rows.total, rows.fetch, sort) if isinstance(rows, Fetched) else _sorted(rows, sort)
    return Table(name, sort, Paginator(ordered, per_page).get_page(request.GET.get(f"{name}_page")))


def _sorted(rows: QuerySet[Any, Any] | Sequence[Any], sort: str) -> QuerySet[Any, Any] | Sequence[Any]:
    column, descending = sort.removeprefix("-"), sort.startswith("-")
    if isinstance(rows, QuerySet):
        # The key breaks ties, or rows could repeat or vanish between pages.
        ties = ("key", "pk") if issubclass(rows.model, ObjectState) else ("pk",)
        return rows.order_by(F(column).desc(nulls_last=True) if descending else F(column).asc(nulls_last=True), *ties)

    def value(row: Any) -> Any:
        return row[column] if isinstance(row, dict) else getattr(row, column)

    known = sorted((row for row in rows if value(row) is not None), key=value, reverse=descending)
    return [*known, *(row for row in rows if value(row) is None)]
