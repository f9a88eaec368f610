"""Template tags and filters. They are built in, so no template has to load them."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django import template
from django.http import HttpRequest
from django.template import Context
from django.utils.html import format_html

from dashboard.links import source_url
from dashboard.tables import Table
from patterns.releases import PRODUCT_NAMES
from patterns.wording import spoken_duration

register = template.Library()

register.filter("source_url", source_url)


@register.filter
def utc(time: datetime | None, precision: str = "seconds") -> str:
    if not time:
        return "—"
    text = time.astimezone(UTC).replace(tzinfo=None).isoformat(" ", precision)
    return format_html('<time datetime="{}">{}</time>', time.isoformat(), text)


@register.filter
def until(start: datetime | None, end: datetime | None) -> str:
    return spoken_duration(end - start) if start and end else ""


@register.filter
def releases(versions: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(label, versions[product]) for product, label in PRODUCT_NAMES.items() if product in versions]


@register.filter
def product_name(product: str) -> str:
    return PRODUCT_NAMES.get(product, product)


@register.filter
def basename(path: str) -> str:
    return path.rpartition("/")[2]


@register.filter
def short_path(path: str) -> str:
    """A container's log is told apart by its pod and container, not by the name current.log."""
    parts = path.split("/")
    if len(parts) >= 5 and parts[-2] == "logs":
        return "/".join([parts[-5], parts[-3], parts[-1]])
    return "/".join(parts[-3:])


@register.filter
def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


@register.simple_tag(takes_context=True)
def column(context: Context, table: Table, field: str, label: str, kind: str = "") -> str:
    """A heading that sorts its table. Numbers and times sort downward first."""
    order = {field: "ascending", f"-{field}": "descending"}.get(table.sort, "none")
    descend = order == "ascending" or (order == "none" and bool(kind))
    url = _with(
        context["request"], {table.sort_parameter: f"-{field}" if descend else field, table.page_parameter: None}
    )
    return format_html(
        '<th scope="col" class="{}" aria-sort="{}"><a href="{}#{}">{}</a></th>', kind, order, url, table.name, label
    )


@register.inclusion_tag("parts/pager.html", takes_context=True)
def pager(context: Context, table: Table) -> dict[str, Any]:
    page = table.page

    def link(number: int) -> str:
        return f"{_with(context['request'], {table.page_parameter: str(number)})}#{table.name}"

    return {
        "page": page,
        "name": table.name,
        "previous": link(page.number - 1) if page.has_previous() else "",
        "next": link(page.number + 1) if page.has_next() else "",
    }


def _with(request: HttpRequest, changes: Mapping[str, str | None]) -> str:
    query = request.GET.copy()
    for name, value in changes.items():
        query.pop(name, None)
        if value is not None:
            query[name] = value
    return f"{request.path}?{query.urlencode()}"
