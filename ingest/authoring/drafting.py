"""Writes the first draft of a pattern, from a crash or from log lines, with those lines as its example."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.utils.text import slugify

from ingest.authoring.generalising import Outline, escape
from ingest.formats.clock import Clock
from ingest.formats.logs.crashes import own_frames
from ingest.formats.logs.framing import Framer, LogLine
from ingest.models import Crash, SourceFile
from ingest.storage import open_texts

MOST_LINES = 10
_LINE_CHARACTERS = 2000
# Shorter than the line, so that the example holds all that the expression asks for.
_MESSAGE_CHARACTERS = 1500
_DUMP_LINES = 400
_FRAMES_AFTER_OWN = 3
_TITLE_CHARACTERS = 90
_LEAST_WINDOW_MINUTES = 5
_UNRELATED = "I0102 03:04:05.000000       1 main.go:1] Nothing is amiss"


class DraftError(ValueError):
    pass


@dataclass(frozen=True)
class _Sign:
    """One message, and the chosen lines that are repeats of it."""

    outline: Outline
    lines: list[LogLine]

    @property
    def literal(self) -> str:
        return self.outline.literal(*(line.body for line in self.lines))


def draft_from_crash(crash: Crash, taken: Collection[str]) -> str:
    """It matches by message and innermost own function, which outlive a rebuild."""
    who, outline = crash.component or "A process", Outline.of(_printable(crash.message))
    own = next(iter(own_frames(tuple(crash.frames))), "")
    tests = [f"      message: {{matches: {_quoted(outline.regex)}}}"]
    if own:
        function = re.sub(r"(?:\.(?:func|gowrap|deferwrap)?\d+)+$", "", crash.function)
        tests.append(f"      function: {{matches: {_quoted('^' + escape(function) + '($|[.])')}}}")
    title = f"{who} crashes in {crash.function}" if own else f"{who} crashes with {outline.summary}"
    other_crash = ["panic: something else", "", "goroutine 1 [running]:", "main.somethingElse()", "\tmain.go:1 +0x1"]
    return _document(
        _free_id(f"{crash.component} crash {crash.function or outline.summary}", taken),
        title,
        [
            "clauses:",
            "  - id: crash",
            f"    title: {_quoted(_short(outline.summary))}",
            "    part: failure",
            "    signal: go.crash",
            "    where:",
            *tests,
            "    found: 'It crashed {crash.count|once|# times}[[ on {crash.node}]].'",
        ],
        [
            *_example("the crash that it was drafted from", "confirmed", _dump(crash, own)),
            *_example("another crash", "nothing", other_crash),
        ],
    )


def draft_from_lines(places: Sequence[tuple[SourceFile, int]], taken: Collection[str]) -> str:
    """The latest message becomes the symptom, and each other one a clause that confirms it."""
    if not 1 <= len(places) <= MOST_LINES:
        raise DraftError(f"Choose from 1 to {MOST_LINES} lines.")
    lines = [_chosen_line(file, number) for file, number in places]
    lines.sort(key=lambda line: (line.time.timestamp() if line.time else math.inf, line.number))
    signs = _signs(lines)
    summary = signs[0].outline.summary
    name = _free_id(signs[0].literal, taken)
    times = [line.time for line in lines if line.time]
    spread = (max(times) - min(times)) / timedelta(minutes=1) if times else 0
    minutes = min(max(math.ceil(spread * 2), _LEAST_WINDOW_MINUTES), 99_999)
    signals, clauses = ["signals:", "  logs:"], ["clauses:"]
    for number, sign in enumerate(signs, 1):
        kind, clause = f"team.{name.replace('-', '_')}.line{number}", f"line{number}"
        signals += [
            f"    - kind: {kind}",
            f"      literal: {_quoted(sign.literal)}",
            f"      regex: {_quoted(sign.outline.regex)}",
        ]
        role = ["    part: failure"]
        if number > 1:
            role = ["    role: confirming", "    part: cause", f"    within: {{before: {minutes}m, after: 1m}}"]
        found = f"{_plain(sign.outline.summary)} ({{{clause}.count|once|# times}}[[ on {{{clause}.node}}]])"
        clauses += [
            f"  - id: {clause}",
            f"    title: {_quoted(_short(sign.outline.summary))}",
            *role,
            f"    signal: {kind}",
            f"    found: {_quoted(found)}",
        ]
    # A line that its frame dated would otherwise lose its time.
    dated = [f"{line.time:%Y-%m-%dT%H:%M:%S.%fZ} {line.body}" if line.time else line.body for line in lines]
    examples = [
        *_example("the lines that it was drafted from", "confirmed", dated),
        *_example("an unrelated line", "nothing", [_UNRELATED]),
    ]
    return _document(name, summary, [*signals, "", *clauses], examples)


def _signs(lines: Sequence[LogLine]) -> list[_Sign]:
    signs: list[_Sign] = []
    for line in reversed(lines):
        new = _Sign(Outline.of(line.message), [line])
        if not new.literal:
            raise DraftError(f"Line {line.number:,} has too little fixed text to be recognised by. Choose another.")
        for index, sign in enumerate(signs):
            if (outline := sign.outline.merged(new.outline)) and (both := _Sign(outline, [*sign.lines, line])).literal:
                signs[index] = both
                break
        else:
            signs.append(new)
    return signs


def _chosen_line(file: SourceFile, number: int) -> LogLine:
    if not (line := next(iter(_unframed(file, number, 1)), None)):
        raise DraftError(f"{file.path} has no line {number:,}.")
    return line


def _unframed(file: SourceFile, first: int, count: int) -> list[LogLine]:
    """Masked, as the viewer shows them."""
    with open_texts() as texts:
        raw_lines = texts.of(file).lines(first, count)
    framer = Framer(Clock(file.start), lenient=True)
    lines = [line for number, raw in enumerate(raw_lines, first) for line in framer.feed(number, raw)]
    return [
        replace(
            line, body=_printable(line.body[:_LINE_CHARACTERS]), message=_printable(line.message[:_MESSAGE_CHARACTERS])
        )
        for line in (*lines, *framer.flush())
    ]


def _dump(crash: Crash, own: str) -> list[str]:
    """From its header to a little past the program's own first frame, without other writers' lines."""
    file = SourceFile.objects.select_related("upload").get(upload=crash.upload_id, number=crash.file)
    raised_at = max((index for index, frame in enumerate(crash.frames) if frame == "panic"), default=0)
    shown = crash.frame_lines[: (crash.frames.index(own, raised_at) if own else 0) + _FRAMES_AFTER_OWN + 1]
    count = min(max(shown, default=crash.line + 2) + 2 - crash.line, _DUMP_LINES)
    header, *rest = _unframed(file, crash.line, count)
    is_interrupted = not header.body.rstrip().endswith(crash.message.partition(": ")[2])
    stack = [line.body for line in rest if not line.level and line.writer == header.writer][:_DUMP_LINES]
    return [_printable(crash.message) if is_interrupted else header.body, *stack]


def _document(name: str, title: str, middle: Sequence[str], examples: Sequence[str]) -> str:
    opening = [
        f"id: {name}",
        f"title: {_quoted(_short(title))}",
        f"headline: {_quoted(_plain(title))}",
        "# Say why it happens, and under `actions` what to do about it.",
        "mechanism: The cause has not been written down yet.",
    ]
    actions = [
        "actions: []",
        "#  - text: Restart the operator.",
        "#    command: kubectl rollout restart deployment/NAME",
    ]
    return "\n".join([*opening, "", *middle, "", *actions, "", "examples:", *examples, ""])


def _example(name: str, expect: str, lines: Sequence[str]) -> list[str]:
    # The stated indentation keeps a line that begins with a space from setting it.
    head = [f"  - name: {name}", f"    expect: {expect}", "    files:", "      example.log: |2"]
    return [*head, *(f"        {line}" if line else "" for line in lines)]


def _free_id(text: str, taken: Collection[str]) -> str:
    words = slugify(re.sub(r"[\W_]+", " ", text))[:60].lstrip("0123456789-").strip("-") or "new-pattern"
    names = (words if number == 1 else f"{words}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _printable(text: str) -> str:
    """YAML cannot hold control characters, and would take some for line breaks."""
    return "".join(letter if letter.isprintable() or letter == "\t" else "\N{REPLACEMENT CHARACTER}" for letter in text)


def _quoted(text: str) -> str:
    return "'" + _printable(text).replace("'", "''") + "'"


def _short(text: str) -> str:
    return text if len(text) <= _TITLE_CHARACTERS else f"{text[:_TITLE_CHARACTERS].rstrip(' …')}…"


def _plain(text: str) -> str:
    """For a sentence, in which braces and double brackets would be read as placeholders."""
    return _short(text).translate(str.maketrans("{}[]", "()()"))
