"""Where things live on disk. No Django, since `planewatch analyze` runs without it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_IS_CHECKOUT = (_PACKAGE.parent / "manage.py").exists()

# A wheel carries templates/ and static/ inside the package.
ASSETS = _PACKAGE.parent if _IS_CHECKOUT else _PACKAGE


def data_folder() -> Path:
    if chosen := os.environ.get("PLANEWATCH_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    if _IS_CHECKOUT:
        return _PACKAGE.parent / "data"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "planewatch"


def patterns_folder() -> Path:
    return Path(os.environ.get("PLANEWATCH_PATTERNS_DIR") or data_folder() / "patterns").expanduser()


def private_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret_key(folder: Path) -> str:
    """Return this installation's key, making it on first use."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # Linking fails if the key exists, so processes that start together all end up with the first one's.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
