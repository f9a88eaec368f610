"""What the engine reads: signals, and the coverage that says where we looked for them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta

from msgspec import Struct, field

from patterns.platforms import Platform

Value = str | int | float | tuple[str, ...]

ORIGIN_FIELDS = ("component", "node", "namespace", "pod")

# Marks a state that still held when it was captured, as against something that happened.
CURRENT: dict[str, Value] = {"still": "at capture"}
# Marks a state that is announced once, and holds in silence until its end is announced too.
LATCHED: dict[str, Value] = {"still": "until recovery"}
# Marks a state that a later copy of its object no longer shows.
LIFTED: dict[str, Value] = {"still": "no longer"}

# The kind of signal by which the latest status shows a component running and ready.
RUNNING = "component.running"


class Citation(Struct, frozen=True):
    """One line of one file. `file_id` tells apart files that share a path."""

    file: str
    line: int
    text: str
    file_id: str = ""


class Origin(Struct, frozen=True):
    """Who wrote a line. An empty value is unknown.

    `stream` names one server's log, which is all we have to go by when the node is unknown.
    """

    component: str = ""
    node: str = ""
    namespace: str = ""
    pod: str = ""
    stream: str = ""


class Signal(Struct, frozen=True, kw_only=True):
    """Something that happened `count` times between `time` and `end`. Both are None in a file with no clock."""

    kind: str
    time: datetime | None
    end: datetime | None
    citation: Citation
    origin: Origin = Origin()
    fields: dict[str, Value] = field(default_factory=dict)
    count: int = 1
    time_inferred: bool = False
    # For a list field, the line of each element, so that a clause can cite the stack frame it matched.
    field_citations: dict[str, tuple[Citation, ...]] = field(default_factory=dict)
    # Eight bytes per occurrence, so that overlapping uploads can be counted once after bucketing.
    keys: bytes = b""
    # For a signal from an API object: which object, and the rank of that copy of it.
    api_object: str = ""
    rank: tuple[int, ...] = ()
    # Set on a fold, which stands for a run of equal signals: the longest pause between two of them.
    longest_pause: timedelta | None = None

    def get(self, name: str) -> Value:
        if name in self.fields:
            return self.fields[name]
        return getattr(self.origin, name) if name in ORIGIN_FIELDS else ""

    @property
    def is_current(self) -> bool:
        return CURRENT.items() <= self.fields.items()

    @property
    def is_latched(self) -> bool:
        return LATCHED.items() <= self.fields.items()

    @property
    def is_lifted(self) -> bool:
        return LIFTED.items() <= self.fields.items()


class Coverage(Struct, frozen=True, kw_only=True):
    """A source that was collected, such as `log:kube-apiserver`, `audit` or `events`."""

    source: str
    start: datetime | None
    end: datetime | None
    origin: Origin = Origin()
    file_id: str = ""
    year_guessed: bool = False


class Evidence:
    """One cluster's signals and coverage, each counted once. The engine's only view of the data."""

    def __init__(
        self,
        signals: Iterable[Signal],
        coverage: Iterable[Coverage],
        platform: Platform = "",
        is_paste: bool = False,
        unfold: Callable[[Signal], Sequence[Signal]] | None = None,
    ) -> None:
        """`is_paste` says that the logs are a few chosen lines, too few for thresholds meant for whole logs.

        `unfold` gives the signals that a fold stands for. See `patterns.folds`.
        """
        self.platform, self.is_paste = platform, is_paste
        self._unfold = unfold
        self._folds_wanted: dict[int, Signal] = {}
        self.coverage: Sequence[Coverage] = list(coverage)
        self._by_kind: dict[str, list[Signal]] = defaultdict(list)
        for signal in in_time_order(signals):
            self._by_kind[signal.kind].append(signal)

    def signals(self, kind: str) -> Sequence[Signal]:
        """Return the signals of one kind, oldest first and undated ones last."""
        return self._by_kind.get(kind, ())

    def want_unfolded(self, folds: Iterable[Signal]) -> None:
        """Note that an answer depends on what is inside these folds."""
        self._folds_wanted.update((id(fold), fold) for fold in folds)

    def unfold_wanted(self) -> bool:
        """Replace those folds with their signals. If there were any, the answer must be worked out again."""
        wanted, self._folds_wanted = self._folds_wanted, {}
        for kind in {fold.kind for fold in wanted.values()}:
            assert self._unfold is not None
            self._by_kind[kind] = in_time_order(
                part for item in self._by_kind[kind] for part in (self._unfold(item) if id(item) in wanted else [item])
            )
        return bool(wanted)


def in_time_order(signals: Iterable[Signal]) -> list[Signal]:
    return sorted(
        signals,
        key=lambda signal: (
            signal.time.timestamp() if signal.time else float("inf"),
            signal.citation.file,
            signal.citation.line,
        ),
    )


def dated(signals: Iterable[Signal]) -> Iterator[tuple[Signal, datetime, datetime]]:
    """The signals that have times, each with its start and end."""
    return ((signal, signal.time, signal.end) for signal in signals if signal.time and signal.end)


def time_span(signals: Sequence[Signal]) -> tuple[datetime | None, datetime | None]:
    return (
        min((signal.time for signal in signals if signal.time), default=None),
        max((signal.end for signal in signals if signal.end), default=None),
    )


def total(signals: Iterable[Signal]) -> int:
    return sum(signal.count for signal in signals)
