"""Audit events, one JSON object to a line, turned into rows."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

import msgspec
from msgspec import Struct, field

from ingest.parsers.clock import go_milliseconds
from ingest.parsers.documents import storable_json
from ingest.parsers.output import FileOutput
from ingest.readers.text import Block
from patterns.signals import Coverage, Origin

AUDIT_LITERALS = ('"auditID"', '"protoPayload"')
AUDIT = "audit"

_STAGES = {"RequestReceived": 0, "ResponseStarted": 1, "ResponseComplete": 2, "Panic": 3}
_CALLED_WEBHOOK = re.compile(r'"webhook":"([^"]+)"')
_FIRST_SECOND, _LAST_SECOND = 0, 7e9


class _User(Struct, gc=False):
    username: str | None = None
    uid: str | None = None


class _ObjectRef(Struct, rename="camel", gc=False):
    api_group: str | None = None
    resource: str | None = None
    subresource: str | None = None
    namespace: str | None = None
    name: str | None = None


class _Status(Struct, gc=False):
    code: int | None = None
    message: str | None = None


class AuditEvent(Struct, rename="camel", gc=False):
    audit_id: str = field(name="auditID")
    verb: str
    stage: str = "ResponseComplete"
    request_uri: str | None = field(name="requestURI", default=None)
    user: _User | None = None
    impersonated_user: _User | None = None
    source_ips: list[str] | None = field(name="sourceIPs", default=None)
    user_agent: str | None = None
    object_ref: _ObjectRef | None = None
    response_status: _Status | None = None
    request_received_timestamp: datetime | None = None
    stage_timestamp: datetime | None = None
    # Before Kubernetes 1.9 this was the only time.
    timestamp: datetime | None = None
    annotations: dict[str, str] | None = None


_DECODER = msgspec.json.Decoder(AuditEvent)
_NOBODY, _NO_OBJECT, _NO_STATUS = _User(), _ObjectRef(), _Status()


class AuditFile:
    """The audit events of one file."""

    def __init__(self, output: FileOutput, write: Callable[[tuple[object, ...]], None]) -> None:
        self._output, self._write = output, write
        named = output.origin.component
        self._server = named if named.endswith("server") or named == "etcd" else "kube-apiserver"
        self._spans: dict[str, list[float]] = {}
        self._shows_starts = False
        self._foreign_lines: list[int] = []

    @staticmethod
    def claims(text: str) -> bool:
        if not text.lstrip().startswith("{"):
            return False
        return '"apiVersion":"audit.k8s.io/' in text[:60] or ('"auditID"' in text and '"stage"' in text)

    def opens(self, block: Block) -> bool:
        """Whether to try every line of the block as an event, which is quicker than scanning for them."""
        return bool(self._spans) or b'"auditID"' in block.data[:65536]

    def read_block(self, block: Block) -> Iterator[tuple[int, str]]:
        """Read the plain events, and yield the other lines."""
        node = self._output.origin.node
        data = storable_json(block.data.decode(errors="replace")).encode() if b"\\u0000" in block.data else block.data
        for number, raw in enumerate(data.split(b"\n"), block.first_line):
            try:
                self.add(_DECODER.decode(raw), number, node)
            except (ValueError, RecursionError):
                if number < block.first_line + block.lines and raw.strip():
                    yield number, raw.decode(errors="replace")

    def read_line(self, number: int, text: str, node: str) -> None:
        try:
            event = _DECODER.decode(storable_json(text.strip().removesuffix(",")))
            self.add(event, number, node or self._output.origin.node)
        except (ValueError, RecursionError) as error:
            cut = text.rstrip().endswith("[Truncated...]")
            cause = "CloudWatch cut it off at its limit on size" if cut else error
            self._output.complain(number, f"The audit event cannot be read: {cause}.")

    def note_foreign(self, number: int) -> None:
        self._foreign_lines.append(number)

    def add(self, event: AuditEvent, line: int, node: str) -> None:
        received = _seconds(event.request_received_timestamp or event.timestamp or event.stage_timestamp)
        completed = _seconds(event.stage_timestamp) if event.stage_timestamp else received
        user, target, status = (
            event.user or _NOBODY,
            event.object_ref or _NO_OBJECT,
            event.response_status or _NO_STATUS,
        )
        if not 0 <= (status.code or 0) < 1000:
            raise ValueError(f"{status.code} is not an HTTP status code")
        denial = webhook_ms = failed_open = called = None
        early = False
        self._shows_starts = self._shows_starts or (user.username == "system:apiserver" and user.uid is not None)
        if notes := event.annotations:
            if notes.get("authorization.k8s.io/decision") == "forbid":
                denial = notes.get("authorization.k8s.io/reason", "")
            if len(notes) > 2 or "authorization.k8s.io/decision" not in notes:
                webhook_ms, failed_open, called = _webhook_notes(notes)
                early = "early=true" in notes.get("apiserver.k8s.io/startup", "")
        # A plain tuple in the order of the Parquet columns, since millions of these are made.
        self._write((
            event.audit_id, _STAGES.get(event.stage, 2), received, completed, self._server, node, event.verb,
            user.username, user.uid, event.impersonated_user and event.impersonated_user.username, event.user_agent,
            event.source_ips[-1] if event.source_ips else None,  # Only the last address is not the client's own claim.
            target.api_group, target.resource, target.subresource, target.namespace, target.name, event.request_uri,
            status.code, status.message, denial, webhook_ms, failed_open, called, early, self._output.file_id, line,
        ))  # fmt: skip
        # An event is written when its stage ends. A watch may have begun long before the file did.
        span = self._spans.get(node) or self._spans.setdefault(node, [max(received, completed - 1), completed])
        if completed > span[1]:
            span[1] = completed
        elif completed < span[0]:
            span[0] = completed

    def finish(self, *, is_only_content: bool) -> None:
        if not self._spans:
            return
        self._output.format = "audit log"
        for number in self._foreign_lines if is_only_content else ():
            self._output.complain(number, "The line is not an audit event.")
        sources = [AUDIT if self._server == "kube-apiserver" else f"{AUDIT}:{self._server}"]
        # A policy that leaves out the server's own requests cannot show whether it restarted.
        sources += [f"{AUDIT}:starts"] if self._shows_starts else []
        self._output.coverage += [
            Coverage(
                source=source,
                start=datetime.fromtimestamp(start, UTC),
                end=datetime.fromtimestamp(end, UTC),
                origin=Origin(component=self._server, node=node),
                file_id=self._output.file_id,
            )
            for source in sources
            for node, (start, end) in self._spans.items()
        ]


def _seconds(time: datetime | None) -> float:
    if time is None:
        raise ValueError("it has no timestamp")
    seconds = (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
    if not _FIRST_SECOND <= seconds <= _LAST_SECOND:
        raise ValueError(f"{time:%Y-%m-%d} is not a plausible date")
    return seconds


def _webhook_notes(notes: dict[str, str]) -> tuple[float | None, list[str] | None, list[str] | None]:
    """Return the time spent in webhooks, those that failed open, and the mutating ones that were called."""
    waits = [notes.get(f"apiserver.latency.k8s.io/{kind}-webhook") for kind in ("mutating", "validating")]
    failed_open = [name for key, name in notes.items() if key.startswith("failed-open.")]
    called = [
        name for key, note in notes.items() if key.startswith("mutation.") for name in _CALLED_WEBHOOK.findall(note)
    ]
    return sum(go_milliseconds(wait) for wait in waits if wait) or None, failed_open or None, called or None
