"""Events that have lost their UID: the table that `kubectl get events` prints, and an Insights archive's."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ingest.formats.clock import age_in_seconds, parse_time
from ingest.formats.documents.items import Complain, Item
from ingest.formats.facts import Event
from ingest.formats.output import occurrence_key

TABLE_HEADING = re.compile(rb"(?:NAMESPACE +)?LAST SEEN +TYPE +REASON +OBJECT +(?:SUBOBJECT +SOURCE +)?MESSAGE.*\n")

_SUMMARY = "summary-"
_ROW = re.compile(
    r"(?:(?P<namespace>[a-z0-9-]+) +)??(?P<age>\d\w*|<\w+>|\d{4}-\S+)(?: \(x(?P<count>\d{1,9}) over \S+\))? +"
    r"(?P<type>Normal|Warning) +(?:(?P<reason>\S+(?: \S+)*?) +)??"
    r"(?P<kind>[\w.]+)/(?P<name>\S*)(?: +(?P<rest>.*))?"
)
_WIDE_END = re.compile(r" {2,}\S+ +(?P<count>\d{1,9}) +\S+$")
_KINDS = {
    kind.lower(): kind
    for kind in ("ReplicaSet", "DaemonSet", "StatefulSet", "PersistentVolumeClaim", "APIService", "CronJob")
}
_INSIGHTS_KEYS = {"namespace", "lastTimestamp", "reason", "message", "type"}


def is_table_row(text: str) -> bool:
    return ("Warning" in text or "Normal" in text) and len(text) < 20_000 and bool(_ROW.fullmatch(text.strip()))


def table_items(text: str, complain: Complain, first_line: int, namespace: str = "") -> Iterator[Item]:
    """The first line is the heading, or is empty if the table has lost it."""
    heading, *rows = text.split("\n")
    repeats: Counter[str] = Counter()
    if heading:
        complain(
            first_line, "The table gives ages, not times, so its events have no time. Collect them with `-o yaml`."
        )
    for number, row in enumerate(rows, first_line + 1):
        if not (found := len(row) < 20_000 and _ROW.fullmatch(row.strip())):
            if row.strip() and row != heading:
                complain(number, "The line is not a row of `kubectl get events`.")
            continue
        message, count = found["rest"] or "", found["count"]
        if "SUBOBJECT" in heading:
            message = row[heading.index("MESSAGE") :].rstrip()
            if end := _WIDE_END.search(message):
                message, count = message[: end.start()], end["count"]
        subject = {"kind": _KINDS.get(found["kind"].lower(), found["kind"].capitalize()), "name": found["name"]}
        fields = {"type": found["type"], "reason": found["reason"], "message": message, "involvedObject": subject}
        repeats[content := repr((found["namespace"], fields))] += 1
        time = found["age"] if parse_time(found["age"]) else None
        fields |= {"count": count, "age": age_in_seconds(found["age"]), "lastTimestamp": time}
        yield Item(_event(found["namespace"] or namespace, f"{content} {repeats[content]}", **fields), number, number)


def summary_event(namespace: str, **fields: object) -> dict[str, Any]:
    return _event(namespace, repr((namespace, fields)), **fields)


def from_insights(value: dict[str, Any]) -> dict[str, Any] | None:
    if not {"namespace", "lastTimestamp", "reason"} <= value.keys() <= _INSIGHTS_KEYS:
        return None
    fields = {name: field for name, field in value.items() if name != "namespace"}
    return _event(value["namespace"], repr(value), **fields)


def is_summary(event: Event) -> bool:
    return event.key.startswith(_SUMMARY)


def aliases(event: Event) -> list[str]:
    """What a summary of this event is known by, with its namespace and without."""
    return [occurrence_key(namespace, event.reason, event.message.strip()).hex() for namespace in (event.namespace, "")]


def _event(namespace: object, content: str, **fields: object) -> dict[str, Any]:
    uid = _SUMMARY + occurrence_key(content).hex()
    return {"kind": "Event", "metadata": {"name": uid, "uid": uid, "namespace": namespace}, **fields}
