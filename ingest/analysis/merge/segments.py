"""Makes one log again of a streamed log that was read in batches, or stored in several segments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import reduce
from itertools import groupby

from msgspec.structs import replace

from ingest.analysis.evidence import Files
from ingest.analysis.merge.logs import Link
from ingest.analysis.merge.objects import distinct_object_signals
from ingest.formats.facts import Observation
from ingest.formats.layouts import STREAMED_OBJECTS
from ingest.formats.logs.crashes import CRASH
from ingest.formats.logs.errors import ERROR, RUNS_PER_WRITER, START, continues_run
from ingest.formats.logs.errors import KINDS as RUN_KINDS
from patterns.signals import Coverage, Signal

# After a longer silence between two segments, the stream may have been down or a segment deleted.
LONGEST_GAP = timedelta(hours=1)


def bridge_segments(coverage: Sequence[Coverage], files: Files, links: set[Link]) -> list[Coverage]:
    """Give each segment of a file the span of them all. The coverage is in the order of its files."""
    chains: dict[tuple[object, ...], list[list[Coverage]]] = defaultdict(list)
    for span in (span for span in coverage if files[span.file_id].is_streamed):
        found = chains[files[span.file_id].path, span.source, replace(span.origin, stream="")]
        if found:
            links.add((found[0][0].origin.stream, span.origin.stream))
        end = found[-1][-1].end if found else None
        if end and span.start and span.start - end <= LONGEST_GAP:
            found[-1].append(span)
        else:
            found.append([span])
    bridged: dict[Coverage, Coverage] = {}
    for spans in (spans for found in chains.values() for spans in found if len(spans) > 1):
        start, end = min(span.start for span in spans if span.start), max(span.end for span in spans if span.end)
        bridged |= {span: replace(span, start=start, end=end) for span in spans}
    coverage = [bridged.get(span, span) for span in coverage]
    return [*coverage, *_sources_of_other_segments(coverage, files)]


def _sources_of_other_segments(coverage: Sequence[Coverage], files: Files) -> Iterator[Coverage]:
    """A segment may happen to hold events and no pod, but both were being watched."""
    of_objects = [span for span in coverage if files[span.file_id].path == STREAMED_OBJECTS]
    held = {(span.file_id, span.source) for span in of_objects}
    latest = {span.source: span for span in of_objects}
    for file_id in dict.fromkeys(span.file_id for span in of_objects):
        yield from (replace(span, file_id=file_id) for source, span in latest.items() if (file_id, source) not in held)


def runs_across_segments(runs: Iterable[Signal], files: Files) -> Iterator[Signal]:
    ordered = sorted(runs, key=lambda run: files[run.citation.file_id].position)
    for _, of_path in groupby(ordered, lambda run: run.citation.file):
        pieces = [list(found) for _, found in groupby(of_path, lambda run: run.citation.file_id)]
        if files[pieces[0][0].citation.file_id].is_streamed:
            yield from reduce(continue_runs, pieces)
        else:
            yield from (run for piece in pieces for run in piece)


def continue_signals(
    earlier: Sequence[Signal], later: Sequence[Signal], observations: Iterable[Observation], files: Files
) -> list[Signal]:
    """What is left of some streamed files' unsliced signals, once those of a batch are added."""
    latest = {item.api_object: item.rank for item in sorted(earlier, key=lambda item: item.rank)}
    added = {item.api_object: item.rank for item in observations}

    def is_current(signal: Signal) -> bool:
        return signal.rank >= max(latest.get(signal.api_object, ()), added.get(signal.api_object, ()))

    # A crash that was unfinished has been read again.
    read_again = {signal.citation for signal in later if signal.kind == CRASH}
    earlier = [signal for signal in earlier if not (signal.kind == CRASH and signal.citation in read_again)]
    runs: dict[str, tuple[list[Signal], list[Signal]]] = defaultdict(lambda: ([], []))
    for side, signals in enumerate((earlier, later)):
        for run in (signal for signal in signals if signal.kind in RUN_KINDS):
            runs[run.citation.file_id][side].append(run)
    others = [signal for signal in (*earlier, *later) if signal.kind not in RUN_KINDS]
    return [
        *distinct_object_signals(others, is_current, files),
        *(run for pieces in runs.values() for run in continue_runs(*pieces)),
    ]


def continue_runs(earlier: Sequence[Signal], later: Sequence[Signal]) -> list[Signal]:
    """Join the runs of errors, exits and starts of two pieces of one log, as reading it whole would have."""
    runs = {_likeness(run): run for run in earlier}
    for run in later:
        old = runs.get(_likeness(run))
        is_restarted = run.kind == ERROR and old and _started_between(old, run, earlier, later)
        runs[_likeness(run)] = _joined(old, run) if old and not is_restarted and _continues(old, run) else run
    kept = set(map(id, sorted(runs.values(), key=lambda run: (run.kind != ERROR, _last_place(run)))[-RUNS_PER_WRITER:]))
    return [run for run in runs.values() if id(run) in kept]


def _likeness(run: Signal) -> tuple[object, ...]:
    return run.kind, run.get("like"), replace(run.origin, stream="")


def _continues(old: Signal, run: Signal) -> bool:
    if not (old.end and run.time):
        return True
    # Runs that overlap are two copies of the same lines.
    return (run.citation.file_id == old.citation.file_id or run.time >= old.end) and continues_run(
        run.time - old.end, timedelta(seconds=_longest_pause(old))
    )


def _started_between(old: Signal, run: Signal, earlier: Sequence[Signal], later: Sequence[Signal]) -> bool:
    return any(item.kind == START and _last_place(item) > _last_place(old) for item in earlier) or any(
        item.kind == START and item.citation.line < run.citation.line for item in later
    )


def _joined(old: Signal, run: Signal) -> Signal:
    between = round((run.time - old.end).total_seconds()) if run.time and old.end else 0
    pause = max(_longest_pause(old), _longest_pause(run), between)
    return replace(
        old,
        time=old.time or run.time,
        end=max(filter(None, (old.end, run.end)), default=None),
        count=old.count + run.count,
        fields=old.fields | {"last_line": run.get("last_line"), "longest_pause": pause},
    )


def _longest_pause(run: Signal) -> int:
    return int(str(run.get("longest_pause")))


def _last_place(run: Signal) -> tuple[float, int]:
    return run.end.timestamp() if run.end else 0, int(str(run.get("last_line")))
