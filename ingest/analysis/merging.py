"""Makes one body of evidence from a cluster's uploads, in which what two of them hold counts once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta

from msgspec.structs import replace

from ingest.analysis.webhook_calls import count_calls
from ingest.parsers.crashes import CRASH
from ingest.parsers.output import KEY_BYTES
from patterns.signals import Coverage, Evidence, Origin, Signal, Value

_SAME_CRASH = timedelta(seconds=5)
_QUIET_BEFORE_CRASH = timedelta(minutes=30)


def merge(signals: Sequence[Signal], coverage: Sequence[Coverage]) -> Evidence:
    named = _node_namer([item.origin for items in (signals, coverage) for item in items])
    streams = _Streams()
    # Of two copies, the one that says more about itself is kept. The sort is stable, so then it is the earlier upload.
    ranked = sorted(
        (replace(signal, origin=named(signal.origin)) for signal in signals),
        key=lambda signal: (not signal.origin.node, not signal.origin.pod, signal.time is None, signal.time_inferred),
    )
    # Of two copies of a crash, one may be cut off inside the stack.
    crashes = sorted(
        (item for item in ranked if item.kind == CRASH), key=lambda item: -len(item.field_citations["frames"])
    )
    distinct = [
        *_distinct_lines((signal for signal in ranked if signal.kind != CRASH), streams),
        *_distinct_crashes(crashes, streams),
    ]
    coverage = [replace(span, origin=named(span.origin)) for span in coverage]
    resolve = streams.resolver(span.origin for span in coverage)
    coverage = [replace(span, origin=resolve(span.origin)) for span in coverage]
    distinct = [replace(signal, origin=resolve(signal.origin)) for signal in distinct]
    return Evidence(count_calls(distinct, coverage), coverage)


def _node_namer(origins: Iterable[Origin]) -> Callable[[Origin], Origin]:
    """Journals use short host names, and one upload may know the node of a pod that another only names."""
    distinct = set(origins)
    full_names: dict[str, set[str]] = defaultdict(set)
    pod_nodes: dict[str, set[str]] = defaultdict(set)
    for origin in distinct:
        if "." in origin.node:
            full_names[origin.node.partition(".")[0]].add(origin.node)
        if origin.node and origin.pod:
            pod_nodes[origin.pod].add(origin.node)

    def named(origin: Origin) -> Origin:
        names = full_names.get(origin.node) if origin.node else pod_nodes.get(origin.pod)
        return replace(origin, node=min(names)) if names and len(names) == 1 else origin

    return {origin: named(origin) for origin in distinct}.__getitem__


class _Streams:
    """Files that share a line are copies or parts of one server's log."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}

    def unite(self, kept: Origin, copy: Origin) -> None:
        if kept.stream and copy.stream and (root := self._root(kept.stream)) != (other := self._root(copy.stream)):
            self._parents[other] = root

    def resolver(self, origins: Iterable[Origin]) -> Callable[[Origin], Origin]:
        known = {origin.stream: origin for origin in origins}

        def resolve(origin: Origin) -> Origin:
            if origin.stream not in self._parents:
                return origin
            root = known.get(self._root(origin.stream), origin)
            component, node = origin.component or root.component, origin.node or root.node
            return replace(origin, stream=root.stream, component=component, node=node)

        return resolve

    def _root(self, stream: str) -> str:
        while stream in self._parents:
            stream = self._parents[stream]
        return stream


def _may_be_one_writer(ours: Origin, theirs: Origin) -> bool:
    return all(a == b or not (a and b) for a, b in ((ours.node, theirs.node), (ours.pod, theirs.pod)))


def _distinct_lines(signals: Iterable[Signal], streams: _Streams) -> Iterator[Signal]:
    seen: dict[bytes, tuple[Origin, ...]] = {}
    for signal in signals:
        fresh = 0
        for offset in range(0, len(signal.keys), KEY_BYTES):
            key = signal.keys[offset : offset + KEY_BYTES]
            writers = seen.get(key, ())
            if original := next((writer for writer in writers if _may_be_one_writer(writer, signal.origin)), None):
                streams.unite(original, signal.origin)
            else:
                seen[key] = (*writers, signal.origin)
                fresh += 1
        if not signal.keys:
            yield signal
        elif fresh:
            yield replace(signal, count=fresh, keys=b"")


def _distinct_crashes(crashes: Iterable[Signal], streams: _Streams) -> Iterator[Signal]:
    """A process that dies as it starts prints the very same dump each time, so the time is part of the identity."""
    kept: dict[Value, list[tuple[Signal, set[str]]]] = defaultdict(list)
    for crash in crashes:
        file_id = crash.citation.file_id
        for original, files in kept[crash.get("dump")]:
            if (
                file_id not in files
                and _at_one_time(original, crash)
                and _may_be_one_writer(original.origin, crash.origin)
            ):
                files.add(file_id)
                streams.unite(original.origin, crash.origin)
                break
        else:
            kept[crash.get("dump")].append((crash, {file_id}))
            yield crash


def _at_one_time(original: Signal, copy: Signal) -> bool:
    if not (original.time and copy.time):
        return True
    # A copy with no time of its own has that of the line before, and the server may have been quiet for a while.
    lead = _QUIET_BEFORE_CRASH if copy.time_inferred and not original.time_inferred else _SAME_CRASH
    return -_SAME_CRASH <= original.time - copy.time <= lead
