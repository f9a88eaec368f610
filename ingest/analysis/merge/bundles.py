"""Dates each file by the `timestamp` file of the bundle that it is in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ingest.analysis.captures.capture import CAPTURE_TIME, FileRecord

# When collection began and ended.
Period = tuple[datetime, datetime]

# These show that a file is a must-gather's, even if its archive has no folder of its own.
_BUNDLE_FOLDERS = re.compile(
    r"(?:namespaces|cluster-scoped-resources|host_service_logs|audit_logs|static-pods|etcd_info|monitoring|nodes)/"
)
_LONGEST_COLLECTION = timedelta(hours=1)


def dated_by_bundle(files: Sequence[FileRecord]) -> list[FileRecord]:
    """For the files of one archive or folder. A bundle is all that lies under an outermost `timestamp` file."""
    stamps = list(_stamps(files))
    roots = {folder for folder, _ in stamps}
    periods: dict[str, Period] = {}
    for folder, period in stamps:
        root = next(parent for parent in _folders_above(folder) if parent in roots)
        periods[root] = _joined(period, periods.get(root, period))

    def dated(file: FileRecord) -> FileRecord:
        period = next((periods[folder] for folder in _folders_above(file.path) if folder in periods), None)
        return replace(file, capture_began=period[0], captured_at=period[1]) if period else file

    return list(map(dated, files)) if periods else list(files)


class SplitBundles:
    """Dates the files of a bundle that was sent as several archives, only some of which hold a `timestamp` file."""

    def __init__(self, files: Iterable[FileRecord]) -> None:
        by_folder: dict[str, set[Period]] = defaultdict(set)
        for folder, period in _stamps(files):
            by_folder[folder].add(period)
        # Where two bundles have used one folder name, it says nothing.
        self._periods = {folder: min(found) for folder, found in by_folder.items() if len(found) == 1}
        for folder, period in sorted(self._periods.items()):
            if (root := self._root_of(folder, period[1])) is not None:
                self._periods[root] = _joined(period, self._periods[root])

    def period_of(self, file: FileRecord) -> tuple[datetime | None, datetime | None]:
        root = self._root_of(file.path, file.captured_at) if self._periods else None
        return (file.capture_began, file.captured_at) if root is None else self._periods[root]

    def _root_of(self, path: str, own_time: datetime | None) -> str | None:
        for folder in _folders_above(path):
            if (period := self._periods.get(folder)) is None:
                continue
            if own_time and abs(own_time - period[1]) > _LONGEST_COLLECTION:
                continue
            if folder or _BUNDLE_FOLDERS.match(path):
                return folder
        return None


def _stamps(files: Iterable[FileRecord]) -> Iterator[tuple[str, Period]]:
    for file in files:
        if file.detail == CAPTURE_TIME and file.capture_began and file.captured_at:
            yield file.path.removesuffix("timestamp"), (file.capture_began, file.captured_at)


def _folders_above(path: str) -> Iterator[str]:
    """Outermost first, each with its closing slash."""
    yield ""
    yield from (path[: match.end()] for match in re.finditer("/", path))


def _joined(one: Period, other: Period) -> Period:
    return min(one[0], other[0]), max(one[1], other[1])
