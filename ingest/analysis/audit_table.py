"""Audit requests as Parquet: one file per upload, one row per request."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ingest.analysis.parquet import FORMAT_VERSION, connect, literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from pyarrow.parquet import ParquetWriter

_TEXT_COLUMNS = (
    "server node verb user user_uid impersonated agent source_ip api_group resource subresource namespace name uri"
)
_COLUMNS = {
    "audit_id": "string",
    "stage": "int8",
    "received": "double",
    "completed": "double",
    **dict.fromkeys(_TEXT_COLUMNS.split(), "string"),
    "code": "int16",
    "message": "string",
    "denial": "string",
    "webhook_ms": "double",
    "failed_open": "list",
    "webhooks_called": "list",
    # OpenShift marks the requests that came before the server was first ready.
    "early": "bool",
    "file_id": "string",
    "line": "int64",
}
_BATCH_ROWS = 32_768

# A client may choose its own audit ID, so the ID alone does not name a request.
_REQUEST_KEY = "audit_id, received"


class AuditWriter:
    def __init__(self, folder: Path) -> None:
        self._stages = folder / "audit-stages.parquet"
        self._rows: list[tuple[object, ...]] = []
        self._writer: ParquetWriter | None = None

    def write(self, row: tuple[object, ...]) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self._flush()

    def close(self) -> Path | None:
        """Return the file of all stages, or None if there was none."""
        self._flush()
        if self._writer is None:
            return None
        self._writer.close()
        return self._stages

    def finish(self) -> Path | None:
        stages = self.close()
        return stages and keep_last_stages([stages], stages.with_name("audit.parquet"))

    def _flush(self) -> None:
        if not self._rows:
            return
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

        types: list[Any] = [pa.list_(pa.string()) if name == "list" else name for name in _COLUMNS.values()]
        arrays = [pa.array(values, kind) for values, kind in zip(zip(*self._rows, strict=True), types, strict=True)]
        table = pa.Table.from_arrays(arrays, names=list(_COLUMNS))
        self._writer = self._writer or ParquetWriter(self._stages, table.schema, write_statistics=False)
        self._writer.write_table(table)
        self._rows = []


def keep_last_stages(stages: Sequence[Path], requests: Path) -> Path:
    with connect() as database:
        database.execute(f"""
            COPY (
                SELECT * REPLACE (
                    make_timestamp(round(received * 1e6)::BIGINT) AS received,
                    make_timestamp(round(completed * 1e6)::BIGINT) AS completed
                ) FROM ({_distinct(stages, "len(file_id), file_id, line")})
            ) TO {literal(requests)}
            (FORMAT parquet, COMPRESSION zstd, KV_METADATA {{planewatch_format: '{FORMAT_VERSION}'}})
        """)
    return requests


@contextmanager
def audit_requests(files: Sequence[Path]) -> Iterator["DuckDBPyConnection"]:
    """Open a database whose view `requests` holds each request of these files once."""
    with connect() as database:
        rows = _distinct(files) if len(files) > 1 else f"FROM read_parquet({literal(files[0])})"
        database.execute(f"CREATE VIEW requests AS {rows}")
        yield database


def _distinct(files: Sequence[Path], earliest: str = "row_id") -> str:
    """Of a request's rows, keep the latest stage, then one that names its node, then the one in the earliest file."""
    rows = f"read_parquet([{', '.join(map(literal, files))}], file_row_number = true, union_by_name = true)"
    return f"""
        WITH stages AS NOT MATERIALIZED (
            SELECT *, (file_index::BIGINT << 40) + file_row_number AS row_id FROM {rows}
        ),
        repeated AS (SELECT hash({_REQUEST_KEY}) AS request FROM stages GROUP BY ALL HAVING count(*) > 1),
        superseded AS (
            SELECT row_id FROM stages WHERE hash({_REQUEST_KEY}) IN (SELECT request FROM repeated)
            QUALIFY row_number() OVER (PARTITION BY {_REQUEST_KEY} ORDER BY stage DESC, node = '', {earliest}) > 1
        )
        SELECT * EXCLUDE (row_id, file_row_number) FROM stages ANTI JOIN superseded USING (row_id)
    """
