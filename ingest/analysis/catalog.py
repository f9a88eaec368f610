"""The patterns in force."""

from pathlib import Path

from ingest.parsers.files import SIGNAL_KINDS
from patterns.loading import BUILT_IN_FOLDER, Catalog, load_catalog, pattern_files


def load_patterns(user_folder: Path | None = None) -> Catalog:
    own = pattern_files(user_folder) if user_folder else []
    return load_catalog([*pattern_files(BUILT_IN_FOLDER), *own], SIGNAL_KINDS)
