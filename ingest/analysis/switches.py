"""Patterns that are switched off. No Django, since `planewatch analyze` obeys the same setting."""

import os
from collections.abc import Collection

from patterns.loading import Catalog
from patterns.schema import Pattern


def disabled_patterns() -> list[str]:
    return os.environ.get("PLANEWATCH_DISABLED_PATTERNS", "").replace(",", " ").split()


def switch_off(catalog: Catalog, ids: Collection[str]) -> list[Pattern]:
    """Take these out of a catalog's patterns, and return them. Their ids and signal kinds stay taken."""
    removed = [pattern for pattern in catalog.patterns if pattern.id in ids]
    catalog.patterns = [pattern for pattern in catalog.patterns if pattern.id not in ids]
    return removed
