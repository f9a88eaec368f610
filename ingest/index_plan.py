"""Divides an upload's logs into pieces of about one size."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from typing import NamedTuple

from django.conf import settings
from django.db.models import Count

from ingest.analysis.log_table import ALL_LINES
from ingest.models import SourceFile, Upload

_SHARES_TO_A_PIECE = 16
# Within this, a time without a year is placed rightly from the file's start alone.
_LONGEST_DIVIDED = timedelta(days=180)


class Stretch(NamedTuple):
    file_number: int
    first_line: int
    stop_line: int


def plan_pieces(upload: Upload) -> list[list[Stretch]]:
    """A streamed segment is one piece, since it is small and soon indexed again."""
    logs = upload.coverage.filter(source__startswith="log:")
    # Which pod wrote a line of such a file may be said far above it.
    by_file = logs.exclude(pod="").values("file").annotate(writers=Count("id"))
    of_several_pods = set(by_file.filter(writers__gt=1).values_list("file", flat=True))
    piece_bytes = float("inf") if upload.streamed_until else _SHARES_TO_A_PIECE * settings.SHARE_BYTES
    pieces: dict[float, list[Stretch]] = defaultdict(list)
    planned = 0
    for file in upload.files.filter(number__in=logs.values("file")).order_by("number"):
        count = 1 if file.number in of_several_pods else round(file.size / piece_bytes)
        for stretch in (stretches := list(_stretches(file, count))):
            pieces[planned // piece_bytes].append(stretch)
            planned += file.size // len(stretches)
    return list(pieces.values())


def _stretches(file: SourceFile, count: int) -> Iterator[Stretch]:
    cuts = {ALL_LINES.start, ALL_LINES.stop}
    if file.start and file.end and file.end - file.start < _LONGEST_DIVIDED:
        cuts |= {file.blocks[len(file.blocks) * index // count][0] for index in range(1, count)}
    return (Stretch(file.number, first, stop) for first, stop in pairwise(sorted(cuts)))
