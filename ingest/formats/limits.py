"""Every limit on input. Each is set by the environment variable that its error names."""

import os
from dataclasses import dataclass, fields

MIB = 1024**2
GIB = 1024**3


class LimitExceededError(Exception):
    pass


@dataclass(frozen=True)
class Limits:
    max_upload_bytes: int = 20 * GIB
    max_unpacked_bytes: int = 500 * GIB
    # Real bundles unpack to about 25 times their size. Small inputs are exempt: a repeated line packs far better.
    max_unpack_ratio: int = 500
    unpack_ratio_exempt_bytes: int = 1 * GIB
    max_members: int = 500_000
    max_nesting: int = 6
    max_line_bytes: int = 64 * MIB
    max_document_bytes: int = 512 * MIB
    max_document_values: int = 20_000_000
    max_delivery_bytes: int = 32 * MIB
    min_free_disk_bytes: int = 256 * MIB

    @classmethod
    def from_environment(cls) -> "Limits":
        given = {limit.name: os.environ.get(setting(limit.name), "") for limit in fields(cls)}
        for name, text in given.items():
            if text and not text.isdecimal():
                raise ValueError(f"{setting(name)} must be a whole number, not {text!r}.")
        return cls(**{name: int(text) for name, text in given.items() if text})

    def describe(self, name: str) -> str:
        return f"{setting(name)} ({getattr(self, name):,})"


def setting(name: str) -> str:
    return f"PLANEWATCH_{name.upper()}"
