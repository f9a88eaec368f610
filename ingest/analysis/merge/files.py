"""Works out when each of a cluster's files was collected, with which others, and whether it only repeats one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ingest.analysis.captures.capture import Capture, FileRecord, file_id, split_file_id
from ingest.analysis.evidence import FileInfo, Files
from ingest.analysis.merge.bundles import SplitBundles
from ingest.formats.layouts import place
from ingest.formats.output import Problem

# Loose files that arrive this close together are taken to show the cluster at one time.
ONE_SITTING = timedelta(minutes=10)
# How far a time in the evidence may lie after its arrival, since a node's clock can be ahead of ours.
CLOCK_AHEAD = timedelta(minutes=1)

_LOSS = re.compile(r"is damaged|cut off|cannot be read|Not valid|parser failed")


def describe_capture(capture: Capture, received: datetime) -> Files:
    return describe_files({capture.id: capture.files}, {capture.id: capture.problems}, {capture.id: received})


def describe_files(
    records: Mapping[str, Sequence[FileRecord]],
    problems: Mapping[str, Sequence[Problem]],
    received: Mapping[str, datetime],
) -> Files:
    """Each argument is by the ID of an upload."""
    bundles = SplitBundles(record for found in records.values() for record in found)
    sittings = _sittings(received.values())
    files: dict[str, FileInfo] = {}
    logs = []
    for upload_id, found in records.items():
        damage = _damage(problems.get(upload_id, ()), found)
        for record in found:
            began, captured_at = bundles.period_of(record)
            file = FileInfo(
                path=record.path,
                lines=record.lines,
                size=record.size,
                checksum=record.checksum,
                received=received[upload_id],
                capture_began=began,
                captured_at=captured_at,
                is_read=record.status == "read",
                damage=damage.get(record.number, ""),
            )
            collection = "streamed" if file.is_streamed else str(captured_at or sittings[file.received])
            files[key := file_id(upload_id, record.number)] = replace(file, collection=collection)
            logs += [key] if record.detail == "log" and record.checksum else []
    repeats, outdated = _repeats(files, logs), _outdated_damage(files)
    return {
        key: replace(file, position=position, is_repeat=key in repeats, damage="" if key in outdated else file.damage)
        for position, (key, file) in enumerate(sorted(files.items(), key=lambda item: _order(item[1])))
    }


def _order(file: FileInfo) -> tuple[str, int, float, datetime]:
    """Of two copies of one log the longer comes first. A stream's segments stay in their order."""
    captured = file.captured_at.timestamp() if file.captured_at else 0
    return file.path, 0 if file.is_streamed else -file.lines, -captured, file.received


def _sittings(arrivals: Iterable[datetime]) -> dict[datetime, datetime]:
    """For each time of arrival, the first of those that it closely follows."""
    firsts: dict[datetime, datetime] = {}
    previous = None
    for time in sorted(arrivals):
        firsts[time] = firsts[previous] if previous and time - previous <= ONE_SITTING else time
        previous = time
    return firsts


def _repeats(files: Files, logs: Iterable[str]) -> set[str]:
    """Of equal logs, the one from the latest bundle counts, since its silence reaches furthest."""
    same_bytes: dict[tuple[int, int], list[str]] = defaultdict(list)
    for key in logs:
        same_bytes[files[key].checksum, files[key].size].append(key)
    repeats = set()
    for keys in (keys for keys in same_bytes.values() if len(keys) > 1):
        counted = set()
        for key in sorted(keys, key=lambda key: (_order(files[key])[2], _order(files[key]))):
            # Two nodes, or two runs of one container, can log the very same bytes.
            writer = place(files[key].path), files[key].path.endswith("previous.log")
            if writer in counted:
                repeats.add(key)
            counted.add(writer)
    return repeats


def _damage(problems: Iterable[Problem], records: Sequence[FileRecord]) -> dict[int, str]:
    failed = {record.number for record in records if record.status == "failed"}
    found: dict[int, str] = {}
    for problem in problems:
        if problem.file_number in failed or _LOSS.search(problem.message):
            found.setdefault(problem.file_number, problem.message)
    return found


def _outdated_damage(files: Files) -> set[str]:
    """Damage no longer matters once a bundle was collected after it, or the same bundle has arrived whole."""
    if not (damaged := {key: file for key, file in files.items() if file.damage}):
        return set()
    uploads: dict[str, list[FileInfo]] = defaultdict(list)
    for key, file in files.items():
        uploads[split_file_id(key)[0]].append(file)
    contents = {
        upload_id: {(file.path, file.captured_at) for file in found if file.is_read}
        for upload_id, found in uploads.items()
    }
    whole = [contents[upload_id] for upload_id, found in uploads.items() if not any(file.damage for file in found)]
    replaced = {
        upload_id
        for upload_id, held in contents.items()
        if any(captured_at for _, captured_at in held) and any(held <= other for other in whole)
    }
    latest = max((file.captured_at for file in files.values() if file.captured_at), default=None)
    return {
        key
        for key, file in damaged.items()
        if split_file_id(key)[0] in replaced or (latest and latest - file.seen > ONE_SITTING)
    }
