"""Parsers of single log lines. To add one, write a module here and list it below."""

from collections.abc import Iterable

from ingest.parsers.lines import apiserver, cilium, releases, webhooks
from ingest.parsers.lines.base import LineParser
from ingest.parsers.lines.rules import from_rule
from patterns.schema import Pattern

BUILT_IN = (webhooks.PARSER, releases.PARSER, apiserver.STARTS, apiserver.DENIALS, cilium.PARSER)


def line_parsers(patterns: Iterable[Pattern]) -> list[LineParser]:
    return [*BUILT_IN, *(from_rule(rule) for pattern in patterns for rule in pattern.signals.logs)]
