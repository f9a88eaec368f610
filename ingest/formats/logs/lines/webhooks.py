"""Admission webhook calls that failed, as the API server's dispatcher logs them."""

import re

from ingest.formats.logs.framing import LogLine
from ingest.formats.logs.lines.base import LineParser
from ingest.formats.output import Fields, Sighting

FAILURE = "webhook.failure"
# The error line that follows a fail-open call's warning. Merging turns one that stands alone into a failure.
ECHO = "webhook.echo"

TIMEOUT = "timeout"
CANCELLED = "cancelled"
UNKNOWN = "unknown"

# Anchored, since clients and traces quote the same words about a call that is already counted.
_WARNING = re.compile(r"Failed calling webhook, failing (?P<policy>open|closed) (?P<webhook>[^\s:]+): (?P<error>.*)")
_ERROR = re.compile(
    r'(?:"Unhandled Error".*? err=")?failed calling (?:admission )?webhook \\*"(?P<webhook>[^"\\]+)\\*"(?P<error>.*)'
)
_CANCELLATION = re.compile(r"Context canceled when calling webhook (?P<webhook>\S+)")

_CAUSES = [
    (re.compile(source), cause)
    for source, cause in (
        (r"deadline exceeded|Client\.Timeout|i/o timeout|handshake timeout|timed out|did not complete within", TIMEOUT),
        (r"context canceled", CANCELLED),
        (r"connection refused", "connection refused"),
        (r"no endpoints available", "no endpoints"),
        (r'service \\*"[^"]*" not found', "service missing"),
        (r"no such host|server misbehaving", "DNS"),
        (r"x509: |tls: ", "certificate"),
        (r"no route to host|network is unreachable", "unreachable"),
        (r"connection reset|connection lost|broken pipe|\bEOF\b|GOAWAY", "connection lost"),
        (
            r"invalid webhook response|an error on the server|the server (?:could not|is currently|rejected|has)",
            "bad reply",
        ),
    )
]


def cause_of(error: str) -> str:
    return next((cause for wording, cause in _CAUSES if wording.search(error)), UNKNOWN)


def _read(line: LogLine, component: str) -> Sighting | None:
    message = line.message.lstrip()
    if match := _WARNING.match(message.removeprefix('"')):
        fields: Fields = {"webhook": match["webhook"], "cause": cause_of(match["error"]), "policy": match["policy"]}
        return Sighting(FAILURE, fields)
    if match := _ERROR.match(message):
        return Sighting(ECHO, {"webhook": match["webhook"], "cause": cause_of(match["error"]), "policy": "open"})
    if match := _CANCELLATION.match(message):
        return Sighting(FAILURE, {"webhook": match["webhook"], "cause": CANCELLED, "policy": "open"})
    return None


PARSER = LineParser(kinds=(FAILURE,), literals=("calling webhook", "calling admission webhook"), read=_read)
