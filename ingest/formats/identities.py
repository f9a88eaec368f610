"""What Cilium's several formats have in common: label sets, kvstore keys and metrics."""

import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime

from ingest.formats.facts import Identity, IdentityClaim, IdentitySample
from ingest.formats.output import FileOutput, safe_text

KVSTORE_PREFIX = "cilium/state/identities/v1/"
IDENTITIES = "identities"
CLAIMS = "identity-claims"
SAMPLES = "identity-counts"

# Lower numbers are reserved. Higher ones are a node's own, for addresses outside the cluster. Endpoints use neither.
ALLOCATED = range(256, 1 << 24)
# With the default settings one cluster's identities run from 256 to 65535.
IDENTITY_LIMIT = 65_280

_NAMESPACE_LABEL = re.compile(r"io\.kubernetes\.pod\.namespace=([^;]+)")
_SERIES_LABELS = ("pod", "node", "instance")


def label_set(labels: Iterable[str]) -> str:
    """One spelling for a set of labels. Logs print `[a=b c]` where the kvstore has `a=b;c=;`."""
    return safe_text(";".join(sorted({label.removesuffix("=") for label in labels if label})), 8000)


def parse_labels(text: str) -> str:
    return label_set(re.split(r'[\s;,"\[\]]+', text))


def namespace_of(labels: str) -> str:
    return match[1] if (match := _NAMESPACE_LABEL.search(labels)) else ""


def split_value_key(key: str) -> tuple[str, str]:
    """Return a value key's labels and node. Labels hold slashes too, so the node follows the last one."""
    labels, _, node_ip = key.partition(f"{KVSTORE_PREFIX}value/")[2].rpartition("/")
    return parse_labels(labels), safe_text(node_ip, 100)


def identity(number: int, labels: str, output: FileOutput, line: int) -> Identity:
    return Identity(
        key=str(number), file=output.number, line=line, number=number, labels=labels, namespace=namespace_of(labels)
    )


def add_identity(number: int, labels: str, output: FileOutput, line: int, format_name: str) -> None:
    output.format = format_name
    if number in ALLOCATED:
        output.add_fact(identity(number, labels, output, line), format_name, IDENTITIES)


def add_kvstore_entry(key: str, value: str, output: FileOutput, line: int) -> None:
    name = key.partition(KVSTORE_PREFIX)[2]
    if name.startswith("id/"):
        add_identity(_number(name.removeprefix("id/")), parse_labels(value), output, line, "kvstore dump")
    elif name.startswith("value/"):
        number, (labels, node_ip) = _number(value), split_value_key(key)
        claim = IdentityClaim(
            key=f"{number} {node_ip}",
            file=output.number,
            line=line,
            number=number,
            labels=labels,
            namespace=namespace_of(labels),
            node_ip=node_ip,
        )
        output.add_fact(claim, "kvstore dump", CLAIMS)


def series_name(metric: str, labels: Mapping[str, str], default: str = "") -> str:
    """Name the series if it counts allocated identities, and otherwise return ""."""
    if metric.removesuffix("_total") == "cilium_operator_identity_gc_entries":
        return "operator" if labels.get("status", "alive") == "alive" else ""
    if (
        metric in ("cilium_identity", "cilium_identity_count")
        and labels.get("type", "cluster_local") == "cluster_local"
    ):
        return safe_text(next((labels[name] for name in _SERIES_LABELS if labels.get(name)), default or "agent"), 200)
    return ""


def add_sample(series: str, time: datetime | None, value: float, output: FileOutput, line: int) -> None:
    # Prometheus marks a stale series with NaN.
    if math.isfinite(value) and 0 <= value < 2**53:
        key = f"{series} {time and time.timestamp()}"
        sample = IdentitySample(key=key, file=output.number, line=line, series=series, time=time, count=round(value))
        output.add_fact(sample, "identity metrics", SAMPLES)


def _number(text: str) -> int:
    if not (text := text.strip()).isdecimal() or len(text) > 10:
        raise ValueError(f"{text[:40]!r} is not an identity's number")
    return int(text)
