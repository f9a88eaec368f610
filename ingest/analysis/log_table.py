"""Log lines as Parquet, for searching: one file per upload, one row per line.

The text is masked before it is indexed, or a search could guess at a credential one letter at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ingest.analysis.pack import context_for_masking
from ingest.analysis.parquet import FORMAT_VERSION
from ingest.masking import mask
from ingest.parsers.clock import Clock
from ingest.parsers.framing import Framer, LogLine
from ingest.readers.text import Block
from patterns.signals import Origin

_BATCH_ROWS = 65_536
# A search reads all the text, so it is laid out for that: quick to unpack, in pages that fit a processor's cache.
_LAYOUT: dict[str, Any] = {
    "compression": "lz4",
    "column_encoding": {"text": "DELTA_LENGTH_BYTE_ARRAY"},
    "data_page_size": 256 * 1024,
    "write_statistics": ["time"],
}


class LogFile(NamedTuple):
    file_id: str
    origin: Origin
    start: datetime | None
    blocks: Iterable[Block]
    withheld: Sequence[Sequence[int]] = ()


def write_log_table(files: Iterable[LogFile], path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    texts = dict.fromkeys(("file_id", "component", "node", "namespace", "pod", "level", "text"), pa.string())
    columns: dict[str, Any] = {"time": pa.float64(), "line": pa.int64(), **texts}
    schema = pa.schema(columns, metadata={"planewatch_format": str(FORMAT_VERSION)})
    repeating = [name for name in texts if name != "text"]
    with ParquetWriter(path, schema, use_dictionary=repeating, **_LAYOUT) as writer:  # type: ignore[arg-type]
        for rows in _batches(files):
            arrays: list[Any] = [*map(list, zip(*rows, strict=True))]
            writer.write_table(pa.Table.from_arrays(arrays, schema=schema))


def _batches(files: Iterable[LogFile]) -> Iterator[list[tuple[object, ...]]]:
    rows: list[tuple[object, ...]] = []
    for file in files:
        origin = file.origin
        time = file.start.timestamp() if file.start else None
        earlier: list[str] = []
        withheld = {number for low, high in file.withheld for number in range(low, high + 1)}
        for lines in _unframed(file):
            bodies = [line.body for line in lines]
            masked = mask("\n".join([*earlier, *bodies])).split("\n")[len(earlier) :]
            earlier = context_for_masking(earlier + bodies)
            for line, text in zip(lines, masked, strict=False):
                time = line.time.timestamp() if line.time else time
                if text and line.number not in withheld:
                    who = (
                        line.unit or origin.component,
                        line.host or origin.node,
                        origin.namespace,
                        line.pod or origin.pod,
                    )
                    rows.append((time, line.number, file.file_id, *who, line.level, text))
            if len(rows) >= _BATCH_ROWS:
                yield rows
                rows = []
    if rows:
        yield rows


def _unframed(file: LogFile) -> Iterator[list[LogLine]]:
    framer = Framer(Clock(file.start))
    for block in file.blocks:
        raw_lines = block.data.decode(errors="replace").split("\n")[:-1]
        yield [line for number, raw in enumerate(raw_lines, block.first_line) for line in framer.feed(number, raw)]
    yield framer.flush()
