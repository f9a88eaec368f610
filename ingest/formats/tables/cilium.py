"""Cilium's identities as text: a kvstore dump, `cilium identity list`, and metrics."""

import re

from ingest.formats.clock import epoch_time
from ingest.formats.identities import (
    KVSTORE_PREFIX,
    add_identity,
    add_kvstore_entry,
    add_sample,
    label_set,
    series_name,
)
from ingest.formats.output import FileOutput
from ingest.formats.tables.base import Lines, Table

# kubectl exec says which container it chose before the command's own output.
_EXEC_NOTE = rb"(?:Defaulted container .*\n)?"
_IDENTITY_ROW = re.compile(r"(?P<number>\d{1,10})?\s+(?P<label>\w+:\S*)\s*")
_METRICS_POD = re.compile(r"metrics-(.+?)-cilium-agent-\d")


def _read_kvstore(lines: Lines, output: FileOutput) -> None:
    for number, text in lines:
        if not text.startswith(KVSTORE_PREFIX):
            continue
        key, arrow, value = text.partition(" =>")
        try:
            if not arrow:
                raise ValueError("it has no ` => `")
            add_kvstore_entry(key, value, output, number)
        except ValueError as error:
            output.complain(number, f"The kvstore entry cannot be read: {error}.")


def _read_identity_list(lines: Lines, output: FileOutput) -> None:
    identities: list[tuple[int, int, list[str]]] = []
    for number, text in lines:
        if (row := _IDENTITY_ROW.fullmatch(text)) and (row["number"] or identities):
            if row["number"]:
                identities.append((int(row["number"]), number, []))
            identities[-1][2].append(row["label"])
        elif identities and text.strip(" `"):
            output.complain(number, "The line is not a row of `cilium identity list`.")
    for identity, line, labels in identities:
        add_identity(identity, label_set(labels), output, line, "identity list")


def _read_metrics(lines: Lines, output: FileOutput) -> None:
    from prometheus_client.parser import text_string_to_metric_families  # Slow to import, and seldom needed.

    output.skip_reason = "It holds metrics, but none that counts Cilium identities."
    pod = match[1] if (match := _METRICS_POD.search(output.path)) else ""
    for number, text in lines:
        if not text.startswith(("cilium_identity", "cilium_operator_identity")):
            continue
        try:
            for sample in (sample for family in text_string_to_metric_families(text) for sample in family.samples):
                if series := series_name(sample.name, sample.labels, pod):
                    add_sample(series, epoch_time(sample.timestamp) or output.written, sample.value, output, number)
        except (ValueError, IndexError) as error:
            output.complain(number, f"The metric cannot be read: {error}.")


KVSTORE = Table(re.compile(_EXEC_NOTE + rb"cilium/\S+ =>").match, _read_kvstore)
IDENTITY_LIST = Table(re.compile(_EXEC_NOTE + rb"ID +LABELS *\n").match, _read_identity_list)
METRICS = Table(
    re.compile(_EXEC_NOTE + rb"(?:#.*\n)*[a-z]+_\w+(?:\{.*\})? (?:[-+\d.e]+|NaN)(?: \d+)? *\n").match, _read_metrics
)
