"""Decides which copy of each object is its present state, and what older copies still prove."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial, reduce

from msgspec.structs import replace

from ingest.analysis.evidence import Files
from ingest.analysis.merge.files import CLOCK_AHEAD, ONE_SITTING
from ingest.formats.facts import Observation, Rank
from ingest.formats.objects.openshift import DEGRADED
from patterns.signals import LIFTED, Signal

# These are history, so a later capture that leaves one out says nothing of it.
_NEVER_LISTED = ("Event", "CapturedAlert", "IdentitySample")
# These are only ever saved as whole lists, so even a loose file replaces all that came before it.
_ALWAYS_LISTED = ("Identity", "IdentityClaim", "CiliumEndpoint", "EtcdMember", "EtcdAlarm")


def current_observations(observations: Sequence[Observation], files: Files) -> list[Observation]:
    """The latest copy of each object that has not gone from a later list. A deletion counts as a copy."""
    ordered = sorted(observations, key=lambda item: (files[item.file_id].position, item.line))
    listed = _latest_lists(ordered, files)
    copies: dict[str, list[Observation]] = defaultdict(list)
    for item in ordered:
        if item.rank.is_deleted or (seen := _seen(files, item)) >= listed.get(_list_of(item), seen):
            copies[item.api_object].append(item)
    later = partial(_later, files)
    latest = {id(reduce(later, found)) for found in copies.values()}
    current = [item for item in ordered if id(item) in latest]
    by_alias: dict[str, list[Observation]] = defaultdict(list)
    wanted = {item.known_by for item in current if item.known_by}
    for item in current if wanted else ():
        for alias in wanted.intersection(item.aliases):
            by_alias[alias].append(item)
    return [
        item
        for item in current
        if not any(
            other.rank.fullness > item.rank.fullness and later(item, other) is other
            for other in by_alias.get(item.known_by, ())
        )
    ]


def superseded_in_same_file(observations: Iterable[Observation], files: Files) -> Iterator[Observation]:
    """The copies that batches have added to one file, apart from the latest of each object."""
    copies: dict[tuple[str, str], list[Observation]] = defaultdict(list)
    for observation in sorted(observations, key=lambda item: item.line):
        copies[observation.file_id, observation.api_object].append(observation)
    for found in copies.values():
        latest = reduce(partial(_later, files), found)
        yield from (item for item in found if item is not latest)


def _later(files: Files, one: Observation, other: Observation) -> Observation:
    """They come in the order of their files and lines."""
    ours, theirs = files[one.file_id], files[other.file_id]
    if one.rank.fullness != other.rank.fullness:
        return _fuller_unless_contradicted(files, *sorted((one, other), key=lambda item: item.rank.fullness))
    first, second = sorted((one, other), key=partial(_seen, files))
    before, after = _seen(files, first), _seen(files, second)
    if one.rank.repeats == other.rank.repeats and before < after:
        # Restoring etcd sets versions back. A copy that tells of a time after the other was seen is still the later.
        tells_of_later = before.timestamp() < second.rank.latest_time <= (after + CLOCK_AHEAD).timestamp()
        are_versioned = one.rank.resource_version and other.rank.resource_version
        if (
            tells_of_later
            or (ours.captured_at and theirs.captured_at)
            or (not are_versioned and after - before > ONE_SITTING)
        ):
            return second
    if one.rank != other.rank:
        return one if one.rank > other.rank else other
    return second if before < after or one.file_id == other.file_id else one


def _seen(files: Files, observation: Observation) -> datetime:
    return observation.received or files[observation.file_id].seen


def _fuller_unless_contradicted(files: Files, lesser: Observation, fuller: Observation) -> Observation:
    """A table's row or a description says less than the object itself, but it may have been printed later."""
    ours, theirs = files[lesser.file_id], files[fuller.file_id]
    agree = lesser.has_fault == fuller.has_fault and lesser.kind != "Event"
    if agree or lesser.file_id == fuller.file_id or (ours.captured_at and ours.captured_at == theirs.captured_at):
        return fuller
    if abs(lead := _seen(files, lesser) - _seen(files, fuller)) > ONE_SITTING:
        return lesser if lead > timedelta() else fuller
    # Nothing says which is the later, and a false all-clear is the worse mistake.
    return lesser if lesser.has_fault else fuller


def _latest_lists(observations: Iterable[Observation], files: Files) -> dict[tuple[str, str], datetime]:
    """A bundle lists a namespace's objects in full, so one that it lacks is gone. A stream carries only changes."""
    listed: dict[tuple[str, str], datetime] = {}
    for item in observations:
        file = files[item.file_id]
        if (
            item.kind not in _NEVER_LISTED
            and not file.is_streamed
            and (file.captured_at or item.kind in _ALWAYS_LISTED)
        ):
            listed[_list_of(item)] = max(file.seen, listed.get(_list_of(item), file.seen))
    return listed


def _list_of(observation: Observation) -> tuple[str, str]:
    return observation.kind, "" if observation.kind in _ALWAYS_LISTED else observation.namespace


class CurrentCopies:
    def __init__(self, current: Iterable[Observation], files: Files) -> None:
        self._current, self._files = {item.api_object: item for item in current}, files

    def holds(self, signal: Signal) -> bool:
        """Whether a signal is from the latest copy of its object."""
        current, file_id = self._current.get(signal.api_object), signal.citation.file_id
        if not signal.api_object or (current and (current.file_id, current.rank) == (file_id, signal.rank)):
            return True
        # It may be from a batch that was stored while the cluster was being evaluated.
        if not (current and self._files[file_id].is_streamed):
            return self._files[file_id].is_streamed
        came_later = (self._files[file_id].received, signal.citation.line) > (
            self._files[current.file_id].received,
            current.line,
        )
        return came_later and signal.rank > current.rank

    def mark_if_ended(self, signal: Signal) -> Signal:
        """A state has ended if its object was deleted, or the latest copy does not show it."""
        is_a_state = signal.is_current or signal.kind == DEGRADED
        has_ended = is_a_state and (Rank(*signal.rank).is_deleted or not self.holds(signal))
        return replace(signal, fields=signal.fields | LIFTED) if has_ended else signal


def distinct_object_signals(
    signals: Sequence[Signal], is_current: Callable[[Signal], bool], files: Files
) -> list[Signal]:
    """Keep each thing that objects showed once, as its latest copy tells it. Signals from logs pass through.

    What an older copy showed with a time, such as a kill for lack of memory, stays true. An older copy of an event adds
    nothing to a later one.
    """

    def preference(signal: Signal) -> tuple[object, ...]:
        file = files[signal.citation.file_id]
        end = signal.end.timestamp() if signal.end else 0
        return bool(signal.api_object) and is_current(signal), signal.rank, end, file.seen, -file.position

    kept = [
        signal
        for signal in signals
        if not signal.origin.stream
        and (is_current(signal) or (signal.time and not signal.api_object.startswith("Event/")))
    ]
    # In reverse, so that of one copy's equal signals the first is kept.
    kept.reverse()
    kept.sort(key=preference)
    by_key = {signal.keys or id(signal): signal for signal in kept}
    # A description has no UID, so its signals have other keys than those of the object itself.
    by_name = {
        (signal.kind, signal.api_object or id(signal), signal.origin.component, signal.time): signal
        for signal in sorted(by_key.values(), key=preference)
    }
    distinct = set(map(id, by_name.values()))
    return [signal for signal in signals if signal.origin.stream or id(signal) in distinct]
