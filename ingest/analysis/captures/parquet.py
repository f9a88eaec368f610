"""DuckDB, set up the one way that Planewatch uses it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

FORMAT_VERSION = 1
# Names one row among all the files of a `read_parquet`.
ROW_ID = "(file_index::BIGINT << 40) + file_row_number AS row_id"


@contextmanager
def connect() -> Iterator["DuckDBPyConnection"]:
    import duckdb  # Most bundles hold no audit log, and should not pay for the import.

    with tempfile.TemporaryDirectory(prefix="planewatch-query-") as spill:
        config: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": os.environ.get("PLANEWATCH_QUERY_MEMORY", "512MB"),
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
        }
        with duckdb.connect(config=config) as connection:
            connection.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
            yield connection


def literal(text: object) -> str:
    """Quote a path for the few statements in which DuckDB takes no parameter."""
    return "'" + str(text).replace("'", "''") + "'"
