"""The life of a kvstore key, as the Cilium agent logs it in logrus, slog or JSON."""

from ingest.formats.identities import namespace_of, parse_labels, split_value_key
from ingest.formats.logs.framing import LogLine
from ingest.formats.logs.lines.base import LineParser
from ingest.formats.output import Sighting

RELEASED = "cilium.key_released"
RECREATED = "cilium.key_recreated"
CLEANED = "cilium.key_cleaned"
CLEANUP_FAILED = "cilium.cleanup_failed"

_MESSAGES = {
    "Released last local use of key": RELEASED,
    "Re-created missing slave key": RECREATED,
    "Releasing now unused key that was": CLEANED,
    "Error releasing unused key": CLEANUP_FAILED,
}


def _read(line: LogLine, component: str) -> Sighting | None:
    kind = next((kind for words, kind in _MESSAGES.items() if words in line.message), None)
    if not (kind and (key := line.attributes.get("key"))):
        return None
    labels, node_ip = split_value_key(key) if kind == RECREATED else (parse_labels(key), "")
    return Sighting(kind, {"labels": labels, "node_ip": node_ip, "pod_namespace": namespace_of(labels)})


PARSER = LineParser(kinds=tuple(_MESSAGES.values()), literals=tuple(_MESSAGES), read=_read)
