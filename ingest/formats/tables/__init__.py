"""Parsers of commands' plain output. To add one, write a module here and list it below."""

from ingest.formats.tables import cilium

TABLES = (cilium.KVSTORE, cilium.IDENTITY_LIST, cilium.METRICS)
