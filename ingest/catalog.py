"""The patterns that the site and its workers match with."""

from functools import lru_cache
from pathlib import Path

from django.conf import settings

from ingest.analysis.catalog import load_patterns
from patterns.loading import Catalog, pattern_files


def site_catalog() -> Catalog:
    """Shared between callers, and loaded again only when a file of the user's own changes."""
    folder = Path(settings.PATTERNS_DIR)
    return _loaded(folder, tuple(map(_stamp, pattern_files(folder))))


def _stamp(path: Path) -> tuple[str, int, int]:
    try:
        status = path.stat()
    except OSError:
        return path.name, 0, 0
    return path.name, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=1)
def _loaded(folder: Path, stamps: tuple[object, ...]) -> Catalog:
    return load_patterns(folder)
