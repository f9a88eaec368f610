"""Signals drawn from a cluster's audit requests at matching time, so that they count each request once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ingest.formats.logs.lines import webhooks
from ingest.formats.output import Fields, safe_fields
from patterns.schema import AuditSignal, FieldTest, Pattern, Test
from patterns.signals import Citation, Origin, Signal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

AUDITED_WEBHOOK_FAILURE = "webhook.audited_failure"


@dataclass(frozen=True)
class AuditQuery:
    """Counts the rows of `source` per server, per `bucket` and per value of the fields, which are SQL expressions."""

    kind: str
    where: str
    fields: Mapping[str, str]
    source: str = "requests"
    bucket: str = "date_trunc('second', received)"
    parameters: Sequence[object] = field(default_factory=list)
    end: str = "completed"


_FAILED_CLOSED = """'failed calling (?:admission )?webhook "([^"]+)"'"""

BUILT_IN = (
    AuditQuery(
        AUDITED_WEBHOOK_FAILURE,
        where="code >= 500 AND message LIKE 'Internal error occurred: failed calling %'",
        fields={"webhook": f"regexp_extract(message, {_FAILED_CLOSED}, 1)", "error": "message", "policy": "'closed'"},
    ),
    AuditQuery(
        AUDITED_WEBHOOK_FAILURE,
        source="(SELECT *, unnest(failed_open) AS failed FROM requests WHERE failed_open IS NOT NULL)",
        where="true",
        # The record gives no cause. But other failures are quick, and the shortest timeout is a second.
        fields={"webhook": "failed", "error": "if(webhook_ms >= 2000, 'timed out', '')", "policy": "'open'"},
    ),
)


def audit_queries(patterns: Sequence[Pattern]) -> list[AuditQuery]:
    return [*BUILT_IN, *(_from_rule(rule) for pattern in patterns for rule in pattern.signals.audit)]


def run_query(database: "DuckDBPyConnection", query: AuditQuery, path_of: Callable[[str], str]) -> Iterator[Signal]:
    values = "".join(f", {expression}" for expression in query.fields.values())
    rows = database.execute(
        f"""
        SELECT min(received), max({query.end}), count(*), min((received, file_id, line)), server, node {values}
        FROM {query.source} WHERE {query.where}
        GROUP BY server, node, ({query.bucket})::TEXT {"".join(f", {7 + index}" for index in range(len(query.fields)))}
        ORDER BY ALL
        """,
        list(query.parameters),
    )
    for start, end, count, (_, file_id, line), server, node, *found in rows.fetchall():
        fields: Fields = {name: "" if value is None else value for name, value in zip(query.fields, found, strict=True)}
        if query.kind == AUDITED_WEBHOOK_FAILURE:
            fields["cause"] = webhooks.cause_of(str(fields.pop("error")))
        yield Signal(
            kind=query.kind,
            time=_utc(start),
            end=_utc(max(start, end)),
            citation=Citation(path_of(file_id), line, "", file_id),
            origin=Origin(component=server, node=node),
            fields=safe_fields(fields),
            count=count,
        )


def _from_rule(rule: AuditSignal) -> AuditQuery:
    # Column names come from the schema's fixed list. Values are bound as parameters.
    conditions = [condition for column, test in rule.where.items() for condition in _conditions(f'"{column}"', test)]
    return AuditQuery(
        rule.kind,
        where=" AND ".join(sql for sql, _ in conditions) or "true",
        fields={name: f'"{name}"' for name in rule.fields},
        parameters=[value for _, value in conditions],
    )


def _conditions(column: str, test: Test) -> Iterator[tuple[str, object]]:
    text = f"coalesce({column}::TEXT, '')"
    if not isinstance(test, FieldTest):
        yield (
            f"list_contains(?::TEXT[], {text})",
            [str(value) for value in (test if isinstance(test, list) else [test])],
        )
        return
    if test.matches is not None:
        yield f"regexp_matches({text}, ?)", test.matches
    if test.does_not_match is not None:
        yield f"NOT regexp_matches({text}, ?)", test.does_not_match
    if test.is_not:
        yield f"NOT list_contains(?::TEXT[], {text})", [str(value) for value in test.is_not]
    if test.at_least is not None:
        yield f"{column} >= ?", test.at_least
    if test.at_most is not None:
        yield f"{column} <= ?", test.at_most


def _utc(time: datetime) -> datetime:
    return time.replace(tzinfo=UTC)
