"""Parsers of single log lines. To add one, write a module here and list it below."""

from ingest.formats.logs.lines import apiserver, cilium, etcd, releases, webhooks

BUILT_IN = (webhooks.PARSER, releases.PARSER, apiserver.STARTS, apiserver.DENIALS, cilium.PARSER, etcd.PARSER)
