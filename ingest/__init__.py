"""Reads evidence, stores it and keeps each cluster's findings up to date."""

from ingest import released

released.install()
