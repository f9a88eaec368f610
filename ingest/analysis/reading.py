"""Reads and parses the files of one upload into a capture. Every file ends as read, skipped or failed."""

import logging
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ingest.analysis.audit_table import AuditWriter
from ingest.analysis.capture import Capture, FileRecord, FileStatus, file_id
from ingest.analysis.pack import PackWriter
from ingest.analysis.years import align_years
from ingest.facts import ClusterVersion, Container, Pod
from ingest.limits import LimitExceededError, Limits
from ingest.parsers.event_summaries import without_repeated_summaries
from ingest.parsers.files import FileParser
from ingest.parsers.output import ApiObject, FileOutput, Problem
from ingest.readers.archives import Entry, Member, Unopened, Walker
from ingest.readers.layouts import place, sysdump_time
from ingest.readers.text import Block, looks_binary, read_blocks
from patterns.schema import Pattern
from patterns.signals import Origin

logger = logging.getLogger(__name__)

BINARY = "It is not text."
_TEXT_SUFFIXES = (".log", ".yaml", ".yml", ".json", ".txt", ".gz", ".tgz", ".xz", ".tar", ".zip", ".bz2", ".zst")

# Told the bytes of input consumed so far, and the path being read.
Progress = Callable[[int, str], None]


class CaptureReader:
    """Give it each input with `add`, then call `finish`. It writes only inside `folder`."""

    def __init__(
        self,
        capture_id: str,
        folder: Path,
        patterns: Sequence[Pattern],
        limits: Limits,
        progress: Progress = lambda done, path: None,
        now: datetime | None = None,
    ) -> None:
        self.walker = Walker(limits, folder)
        self._capture = Capture(capture_id, pack=folder / "text.pack")
        self._limits, self._progress = limits, progress
        self._pack_file = self._capture.pack.open("wb")
        self._pack = PackWriter(self._pack_file)
        self._audit = AuditWriter(folder)
        self._parser = FileParser(patterns, self._audit.write, limits, now or datetime.now(UTC))
        self._objects: dict[tuple[str, str], ApiObject] = {}
        self._capture_times: list[datetime] = []
        self._current_logs: set[str] = set()

    def __enter__(self) -> "CaptureReader":
        return self

    def __exit__(self, *exception: object) -> None:
        self._pack_file.close()

    def add(self, name: str, entries: Iterable[Entry]) -> None:
        """Read the entries of one input. An input that gives nothing at all is always listed as a problem."""
        capture = self._capture
        first, problems_before = len(capture.files), len(capture.problems)
        for entry in entries:
            self._progress(self.walker.bytes_read, entry.path)
            if isinstance(entry, Member):
                self._read(entry)
            else:
                self._note(entry)
        added = capture.files[first:]
        if not added:
            self._note(Unopened(name, "It holds no files.", failed=True))
        elif len(capture.problems) == problems_before and all(file.status == "skipped" for file in added):
            reason = (
                added[0].detail if len(added) == 1 else f"None of its {len(added):,} files is one that can be analysed."
            )
            capture.problems.append(Problem(name, None, reason, first))

    def finish(self) -> Capture:
        capture = self._capture
        self._pack_file.close()
        capture.audit = self._audit.finish()
        capture.captured_at = max(self._capture_times, default=None)
        for copy in without_repeated_summaries(list(self._objects.values())):
            capture.facts += copy.facts
            capture.signals += copy.signals
        capture.signals, capture.coverage = align_years(capture.signals, capture.coverage, capture.captured_at)
        self._name_nodes()
        self._describe_files()
        self._check_cluster_ids()
        self._extend_current_logs()
        return capture

    def _note(self, entry: Unopened) -> None:
        number = len(self._capture.files)
        status: FileStatus = "failed" if entry.failed else "skipped"
        self._capture.files.append(FileRecord(number=number, path=entry.path, status=status, detail=entry.reason))
        if entry.failed:
            self._capture.problems.append(Problem(entry.path, None, entry.reason, number))

    def _read(self, member: Member) -> None:
        placement = place(member.path)
        if looks_binary(member.stream):
            self._note(Unopened(member.path, BINARY, failed=placement.is_log or member.path.endswith(_TEXT_SUFFIXES)))
            return
        number = len(self._capture.files)
        output = FileOutput(
            member.path, number, file_id(self._capture.id, number), placement.origin, sysdump_time(member.path)
        )

        def announce(block: Block) -> Block:
            self._progress(self.walker.bytes_read, member.path)
            return block

        blocks = self._pack.record(map(announce, read_blocks(member.stream, self._limits, output.complain)))
        try:
            self._parser.parse(blocks, output, is_log=placement.is_log)
        except (LimitExceededError, OSError, MemoryError, Interrupted):
            raise
        except Exception as error:
            logger.exception("A parser failed on %s", member.path)
            output.complain(None, f"Planewatch's parser failed on this file, which is a bug: {error!r}", always=True)
        if damage := member.stream.damage:
            message = f"The file is damaged: {damage}. What came before was read."
            output.complain(self._pack.lines or None, message, always=True)
        if placement.is_current:
            self._current_logs.add(output.file_id)
        self._keep(output)

    def _keep(self, output: FileOutput) -> None:
        capture, problems = self._capture, output.problems
        status: FileStatus = "read" if output.format else "failed" if problems else "skipped"
        # A file that failed may be a Secret that could not be recognised as one, so only what was read is shown.
        if status != "read":
            self._pack.discard()
        capture.files.append(
            FileRecord(
                number=output.number,
                path=output.path,
                status=status,
                detail=output.format or (problems[0].message if problems else output.skip_reason),
                size=self._pack.size,
                lines=self._pack.lines,
                blocks=self._pack.index,
                withheld=output.withheld,
            )
        )
        capture.problems += problems
        capture.signals += output.signals
        capture.coverage += output.coverage
        self._capture_times += output.captured or filter(None, [output.written])
        for copy in output.objects:
            if copy.identity not in self._objects or copy.rank > self._objects[copy.identity].rank:
                self._objects[copy.identity] = copy

    def _name_nodes(self) -> None:
        """A container's log names its pod, and the pod list names the pod's node."""
        capture = self._capture
        known = {
            (item.namespace, item.name): Origin("", item.node, item.namespace, item.name) for item in capture.all(Pod)
        }
        known |= {("", name): origin for (_, name), origin in known.items()}
        for item in capture.all(Container):
            known.setdefault(("", f"{item.pod}-{item.name}"), Origin(item.name, item.node, item.namespace, item.pod))

        def located(origin: Origin) -> Origin:
            if not (pod := known.get((origin.namespace, origin.pod))):
                return origin
            return replace(
                pod, component=pod.component or origin.component, node=pod.node or origin.node, stream=origin.stream
            )

        capture.signals = [replace(signal, origin=located(signal.origin)) for signal in capture.signals]
        capture.coverage = [replace(span, origin=located(span.origin)) for span in capture.coverage]

    def _describe_files(self) -> None:
        capture = self._capture
        for span in capture.coverage:
            file, origin = capture.file(span.file_id), span.origin
            capture.files[file.number] = replace(
                file,
                component=file.component or origin.component,
                node=file.node or origin.node,
                namespace=origin.namespace,
                pod=origin.pod,
                start=min(filter(None, (file.start, span.start)), default=None),
                end=max(filter(None, (file.end, span.end)), default=None),
            )

    def _check_cluster_ids(self) -> None:
        capture = self._capture
        if len(uids := capture.cluster_uids) > 1:
            version = next(item for item in capture.all(ClusterVersion) if item.cluster_uid == uids[-1])
            message = f"These files come from different clusters ({', '.join(uids)}), and were read as if from one."
            capture.problems.append(Problem(capture.files[version.file].path, version.line, message, version.file))

    def _extend_current_logs(self) -> None:
        """A running container's silence, from its last line until collection began, is evidence too."""
        capture = self._capture
        if not (began := min(self._capture_times, default=None)):
            return
        running = {(item.namespace, item.pod, item.name) for item in capture.all(Container) if item.state == "running"}
        for index, span in enumerate(capture.coverage):
            origin = span.origin
            is_live = span.file_id in self._current_logs and (origin.namespace, origin.pod, origin.component) in running
            if is_live and span.end and span.end < began:
                capture.coverage[index] = replace(span, end=began)


class Interrupted(Exception):  # noqa: N818
    """Raised by a progress callback to stop the reading."""
