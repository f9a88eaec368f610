"""Cilium's identities as JSON: a kvstore dump, `cilium identity list`, and Prometheus's replies about them."""

import base64
import re

from ingest.formats.clock import epoch_time
from ingest.formats.documents.view import View
from ingest.formats.identities import (
    KVSTORE_PREFIX,
    add_identity,
    add_kvstore_entry,
    add_sample,
    label_set,
    series_name,
)
from ingest.formats.records.base import Record

_UNNAMED_METRIC = (
    "It is a Prometheus reply that names no metric of Cilium identities. "
    "If it is an aggregate of one, put `identities` in the file's name."
)


def read_kvstore(record: Record) -> bool:
    entries = {key: entry for key, entry in record.value.items() if KVSTORE_PREFIX in str(key)}
    for key, entry in entries.items():
        line = record.line_of(key)
        try:
            add_kvstore_entry(
                key, _decoded(View(entry).raw("Data") if isinstance(entry, dict) else entry), record.output, line
            )
        except ValueError as error:
            record.output.complain(line, f"The kvstore entry cannot be read: {error}.")
    return bool(entries)


def _decoded(data: object) -> str:
    """Go writes bytes as base64. A number could be either, but never decodes to digits."""
    text = str(data or "")
    if text.isdecimal() or not re.fullmatch(r"[A-Za-z0-9+/]*={0,2}", text):
        return text
    return base64.b64decode(text).decode()


def read_listed_identity(record: Record) -> bool:
    number, labels = record.value.get("id"), record.value.get("labels")
    if not (isinstance(number, int) and isinstance(labels, list) and all(":" in str(label) for label in labels)):
        return False
    add_identity(number, label_set(map(str, labels)), record.output, record.line, "identity list")
    return True


def read_query_reply(record: Record) -> bool:
    data = record.value.get("data")
    if not (isinstance(data, dict) and data.get("resultType") in ("matrix", "vector")):
        return False
    output = record.output
    output.skip_reason = _UNNAMED_METRIC
    # An aggregate such as max(...) loses the metric's name.
    unnamed = "cilium_identity" if re.search("identit", output.path.rpartition("/")[2], re.IGNORECASE) else ""
    for result in View(data).each("result"):
        labels = {name: str(value) for name, value in result.mapping("metric").items()}
        line = record.line_of('"metric"')
        if series := series_name(labels.get("__name__", unnamed), labels, "cluster"):
            for point in result.raw("values") or [result.raw("value")]:
                if not (isinstance(point, list) and len(point) == 2):
                    raise ValueError("a sample is not a pair of a time and a value")
                add_sample(series, epoch_time(point[0]), float(str(point[1])), output, line)
    return True
