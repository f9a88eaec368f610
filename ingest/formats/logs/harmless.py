"""The catalog of messages that are known to be harmless, in harmless.yaml."""

import re
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import ryaml

from patterns.schema import Source


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    wording: str
    text: str
    source: Source


@lru_cache(maxsize=4096)
def harmless_entry(message: str) -> Entry | None:
    return next((entry for entry in entries() if re.search(entry.wording, message)), None)


@cache
def entries() -> list[Entry]:
    return msgspec.convert(ryaml.loads(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")), list[Entry])
