"""Counts each log line and each crash once, however many files hold it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta

from msgspec.structs import replace

from ingest.analysis.evidence import Files
from ingest.analysis.merge.logs import Link
from ingest.formats.output import KEY_BYTES
from patterns.signals import Origin, Signal, Value

# A bare copy of a log may be in the node's local time, and a framed one in UTC.
COPIES_WITHIN = timedelta(hours=15)

_SAME_CRASH = timedelta(seconds=5)
_QUIET_BEFORE_CRASH = timedelta(minutes=30)


def distinct_lines(signals: Iterable[Signal], files: Files, links: set[Link]) -> Iterator[Signal]:
    """The streams that turn out to share a line are added to `links`."""
    kept: dict[bytes, tuple[Signal, ...]] = {}
    # A line that a file holds twice happened twice, so each kept line stands for only one line of any other file.
    matched: set[tuple[bytes, int, str]] = set()
    for signal in _best_first(signals, files):
        fresh = 0
        for offset in range(0, len(signal.keys), KEY_BYTES):
            key = signal.keys[offset : offset + KEY_BYTES]
            for index, original in enumerate(originals := kept.get(key, ())):
                if (match := (key, index, signal.citation.file_id)) not in matched and _is_copy(signal, original):
                    matched.add(match)
                    links.add((original.origin.stream, signal.origin.stream))
                    break
            else:
                kept[key] = (*originals, signal)
                fresh += 1
        if fresh or not signal.keys:
            yield replace(signal, count=fresh or signal.count, keys=b"")


def by_second(signals: Iterable[Signal]) -> list[Signal]:
    """Make one signal of a server's equal lines of one second, which two files or two batches may have divided."""
    joined: dict[tuple[object, ...], Signal] = {}
    for signal in signals:
        slot = (signal.kind, signal.origin, signal.time and int(signal.time.timestamp()), *signal.fields.items())
        if known := joined.get(slot):
            signal = replace(
                known,
                time=min(filter(None, (known.time, signal.time)), default=None),
                end=max(filter(None, (known.end, signal.end)), default=None),
                count=known.count + signal.count,
            )
        joined[slot] = signal
    return list(joined.values())


def distinct_crashes(crashes: Iterable[Signal], files: Files, links: set[Link]) -> Iterator[Signal]:
    """A process that dies as it starts prints the very same dump each time, so the time is part of the identity."""
    kept: dict[Value, list[tuple[Signal, set[str]]]] = defaultdict(list)
    # Of two copies of a crash, one may be cut off inside the stack.
    for crash in sorted(_best_first(crashes, files), key=lambda item: -len(item.field_citations["frames"])):
        file_id = crash.citation.file_id
        # One that is cut off before its first frame has only its message to be known by.
        names = [crash.get("dump"), crash.get("message")]
        for original, holders in kept[names[0] if crash.get("frames") else names[1]]:
            if file_id not in holders and _at_one_time(original, crash) and _one_writer(original.origin, crash.origin):
                holders.add(file_id)
                links.add((original.origin.stream, crash.origin.stream))
                break
        else:
            entry = crash, {file_id}
            for name in names:
                kept[name].append(entry)
            yield crash


def _best_first(signals: Iterable[Signal], files: Files) -> list[Signal]:
    """Of two copies, the one that says more about itself is kept."""
    return sorted(
        signals,
        key=lambda signal: (
            not signal.origin.node,
            not signal.origin.pod,
            signal.time is None,
            signal.time_inferred,
            files[signal.citation.file_id].position,
            signal.citation.line,
        ),
    )


def _is_copy(signal: Signal, original: Signal) -> bool:
    if signal.citation.file_id == original.citation.file_id or not _one_writer(signal.origin, original.origin):
        return False
    return not (signal.time and original.time) or abs(signal.time - original.time) <= COPIES_WITHIN


def _one_writer(ours: Origin, theirs: Origin) -> bool:
    return all(a == b or not (a and b) for a, b in ((ours.node, theirs.node), (ours.pod, theirs.pod)))


def _at_one_time(original: Signal, copy: Signal) -> bool:
    if not (original.time and copy.time):
        return True
    # A copy with no time of its own has that of the line before, and the server may have been quiet for a while.
    lead = _QUIET_BEFORE_CRASH if copy.time_inferred and not original.time_inferred else _SAME_CRASH
    return -_SAME_CRASH <= original.time - copy.time <= lead
