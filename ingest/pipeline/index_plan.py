"""Divides an upload's logs into pieces of about one size."""

from collections import defaultdict
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from django.conf import settings

from ingest.analysis.captures.log_table import ALL_LINES, can_begin_at
from ingest.models import SourceFile, Upload
from ingest.storage import Texts, open_texts

_PARTITIONS_TO_A_PIECE = 16
# Within this, a time without a year is placed rightly from the file's start alone.
_LONGEST_DIVIDED = timedelta(days=180)


class Stretch(NamedTuple):
    file_number: int
    first_line: int
    stop_line: int


def plan_pieces(upload: Upload) -> list[list[Stretch]]:
    logs = upload.coverage.filter(source__startswith="log:")
    writers = defaultdict(set)
    for number, *writer in logs.exclude(pod="").values_list("file", "pod", "component"):
        writers[number].add(tuple(writer))
    piece_bytes = _PARTITIONS_TO_A_PIECE * settings.SHARE_BYTES
    pieces: dict[int, list[Stretch]] = defaultdict(list)
    planned = 0
    with open_texts() as texts:
        for file in upload.files.filter(number__in=logs.values("file")).order_by("number"):
            # In a file that holds other pods' logs, a line's writer may be named far above it.
            count = round(file.size / piece_bytes) if writers[file.number] <= {(file.pod, file.component)} else 1
            bounds = [ALL_LINES.start, *_cuts(file, count, texts), ALL_LINES.stop]
            for first, stop in pairwise(bounds):
                pieces[planned // piece_bytes].append(Stretch(file.number, first, stop))
                planned += file.size // (len(bounds) - 1)
    return list(pieces.values())


def _cuts(file: SourceFile, count: int, texts: Texts) -> list[int]:
    """The lines at which to divide a file into about this many stretches."""
    if not (file.start and file.end and file.end - file.start < _LONGEST_DIVIDED):
        return []
    lines = {file.blocks[len(file.blocks) * index // count][0] for index in range(1, count)}
    return [line for line in sorted(lines) if can_begin_at(texts.of(file), line, file.start)]
