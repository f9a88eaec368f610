"""The patterns in force."""

from pathlib import Path

from ingest.analysis.detectors import client_load, identities, node_access, states
from ingest.formats.files import SIGNAL_KINDS
from patterns.loading import BUILT_IN_FOLDER, Catalog, load_catalog, pattern_files

BUILT_IN_KINDS = (*SIGNAL_KINDS, *identities.KINDS, *node_access.KINDS, *client_load.KINDS, *states.KINDS)


def load_patterns(user_folder: Path | None = None) -> Catalog:
    own = pattern_files(user_folder) if user_folder else []
    return load_catalog([*pattern_files(BUILT_IN_FOLDER), *own], BUILT_IN_KINDS)
