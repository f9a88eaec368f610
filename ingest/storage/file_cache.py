"""Local copies of files in S3, since DuckDB and the archive readers need real files. A stored file never changes."""

import hashlib
import shutil
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

# A copy that was used this recently may be about to be opened.
_IN_USE_SECONDS = 120
# So that what was deleted from the store does not stay on this host.
_KEPT_SECONDS = 3600


def path_of(name: str) -> Path:
    return _folder() / hashlib.sha256(name.encode()).hexdigest()


def fetch(name: str, download: Callable[[Path], object]) -> Path:
    path = path_of(name)
    if not path.exists():
        draft = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            download(draft)
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    path.touch()
    return path


def keep(name: str, source: Path) -> None:
    fetch(name, lambda draft: shutil.move(source, draft))


def trim_file_cache() -> None:
    copies = []
    for path in _folder().iterdir():
        with suppress(FileNotFoundError):
            status = path.stat()
            copies.append((time.time() - status.st_mtime, status.st_size, path))
    total = 0
    for idle, size, path in sorted(copies):
        total += size
        if idle > (_IN_USE_SECONDS if total > settings.S3_CACHE_BYTES else _KEPT_SECONDS):
            path.unlink(missing_ok=True)


def _folder() -> Path:
    folder = Path(settings.WORK_DIR, "cache")
    folder.mkdir(exist_ok=True)
    return folder
