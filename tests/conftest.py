import itertools

import pytest

from ingest.analysis.catalog import load_patterns
from ingest.analysis.offline import analyze
from tests.builders import as_bytes


@pytest.fixture(scope="session")
def catalog():
    return load_patterns()


@pytest.fixture
def write(tmp_path):
    """Write files into a new folder, and return it."""
    numbers = itertools.count()

    def write_files(files):
        folder = tmp_path / f"input-{next(numbers)}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(as_bytes(content))
        return folder

    return write_files


@pytest.fixture
def read(write, catalog):
    """Analyse a folder that holds these files."""
    return lambda files, limits=None, patterns=None: analyze([write(files)], patterns or catalog.patterns, limits)


@pytest.fixture
def read_one(write, catalog):
    """Analyse one file, given by its own path."""
    return lambda name, content, limits=None: analyze([write({name: content}) / name], catalog.patterns, limits)


def pytest_make_parametrize_id(val, argname):
    """Bytes make unreadable IDs, and a gzip header's time would make them differ between workers."""
    return argname if isinstance(val, bytes) else None
