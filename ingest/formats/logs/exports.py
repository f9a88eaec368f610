"""Takes a log line or an audit event out of the record that CloudWatch, Azure or Cloud Logging wraps it in."""

import csv
import io
import json
import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

from ingest.formats.audit import gke
from ingest.formats.clock import any_time
from ingest.formats.documents.items import Complain, Item

EKS_STREAM = (
    r"(?P<unit>kube-(?:apiserver|scheduler)|(?:kube|cloud)-controller-manager|authenticator)(?:-audit)?"
    r"-(?P<host>[0-9a-f]{32})"
)
# One of these is in every record that `unwrap` knows, apart from Azure's, which has "log".
MARKERS = ('message"', 'Payload"')
CSV_HEADING = re.compile(rb'(?i)(?=.*\btimestamp\b)(?=.*\bmessage\b) *"?[@\w.]+"? *(?:[,;\t] *+(?:"?[@\w.]+"? *)?)+\n')

_EKS_STREAM = re.compile(EKS_STREAM)
_TEXT_ROW = re.compile(
    r"EVENTS\t(?:\d+\t\d{13}\t(?P<logStreamName>\S+)|\d{13})\t(?P<message>.*)\t(?P<timestamp>\d{13})"
)
# An application's own JSON line may have a timestamp and a message too, but it has other keys besides.
_CLOUDWATCH_KEYS = {"timestamp", "message", "logStreamName", "logGroupName", "ingestionTime", "eventId", "id"}
_CSV_COLUMNS = {
    "timestamp": "@timestamp",
    "message": "@message",
    "logstream": "@logStream",
    "logstreamname": "@logStream",
}


class Shipped(NamedTuple):
    text: str
    time: datetime | None
    host: str = ""
    unit: str = ""
    pod: str = ""


def unwrap(record: dict[str, Any]) -> Shipped | None:
    """Return None for a record of another shape."""
    if gke.is_audit_entry(record):
        try:
            return _shipped(gke.audit_event(record), None)
        except ValueError:
            # Left without an ID, so that the audit parser reports the line.
            return _shipped({"auditID": None, "stage": None}, None)
    if "textPayload" in record:
        labels = _mapping(_mapping(record.get("resource")).get("labels"))
        unit, pod = (str(labels.get(name, "")) for name in ("container_name", "pod_name"))
        return _shipped(record["textPayload"], record.get("timestamp"), unit=unit, pod=pod)
    if "category" in record and "log" in (properties := _mapping(record.get("properties"))):
        unit, pod = str(record["category"]), str(properties.get("pod", ""))
        return _shipped(properties["log"], record.get("time"), unit=unit, pod=pod)
    is_cloudwatch = "logStreamName" in record or "ingestionTime" in record or record.keys() <= _CLOUDWATCH_KEYS
    if "@message" in record or (is_cloudwatch and {"timestamp", "message"} <= record.keys()):
        stream = _EKS_STREAM.fullmatch(str(record.get("logStreamName") or record.get("@logStream")))
        time = record.get("@timestamp") or record.get("timestamp")
        return _shipped(record.get("@message", record.get("message")), time, **(stream.groupdict() if stream else {}))
    return None


def from_text_output(line: str) -> Shipped | None:
    """Read a row of the AWS command's `--output text`."""
    return unwrap(row.groupdict()) if (row := _TEXT_ROW.fullmatch(line)) else None


def query_row(value: Any) -> Any:
    """Logs Insights gives a row as a list of fields. Anything else is returned as it is."""
    if isinstance(value, list) and value and all(isinstance(cell, dict) and "field" in cell for cell in value):
        return {str(cell["field"]): cell.get("value") for cell in value}
    return value


def csv_items(text: str, complain: Complain, first_line: int) -> Iterator[Item]:
    # The default is 128 KiB, which an audit event can pass. The document's own size is already bounded.
    csv.field_size_limit(2**31 - 1)
    # A spreadsheet may have saved it with another separator.
    heading = text[: text.index("\n")]
    separator = max(",;\t", key=heading.count)
    rows = csv.reader(
        io.StringIO(text, newline="\n"), delimiter=separator, skipinitialspace=f"{separator} " in heading, strict=True
    )
    names: list[str] = []
    while True:
        line = first_line + rows.line_num
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            complain(line, f"Not valid CSV: {error}.")
            continue
        if not names:
            names = [_CSV_COLUMNS.get(name.strip(" @").lower(), "") for name in cells]
        elif len(cells) == len(names):
            yield Item(dict(zip(names, cells, strict=True)), line, first_line + rows.line_num - 1)
        elif "".join(cells).strip():
            complain(line, f"The row has {len(cells)} columns, and the heading has {len(names)}.")


def oldest_first(records: list[tuple[int, Shipped]]) -> list[tuple[int, Shipped]]:
    """Consoles list the newest first, which turns a stack upside down."""
    times = [record.time for _, record in records if record.time]
    direction = sum((later > earlier) - (later < earlier) for earlier, later in pairwise(times))
    return records[::-1] if direction < 0 else records


def _shipped(content: object, time: object, **writer: str) -> Shipped:
    text = content if isinstance(content, str) else json.dumps(content, separators=(",", ":"), default=str)
    # An audit event has a time of its own. The record's would make its file pass for the server's log as well.
    is_audit = text.startswith("{") and '"auditID"' in text[:1000]
    text = text.removesuffix("\n").encode(errors="replace").decode()
    return Shipped(text, None if is_audit else any_time(time), **writer)


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
