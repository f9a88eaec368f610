"""Times commands and calls, and words the results."""

import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

MIB = 1024**2
ROUNDS = 3


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    compared_with: str = ""
    result: str = ""
    target: str = ""
    is_met: bool = True

    def __str__(self) -> str:
        result = self.result if self.is_met else f"**{self.result or 'Over'}, missed**"
        return f"| {self.work} | {self.measured} | {self.compared_with} | {result} | {self.target} |"


def run(command: str | Sequence[str | Path], **environment: str) -> Run:
    """The peak is the resident memory of the largest single process, children included."""
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, shell=isinstance(command, str), stdout=output, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * 1024, output.read())


def timed(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def side_by_side(*contestants: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """Each one's median. They take turns, so that a slow minute of the machine falls on all of them."""
    times = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def around(short: Callable[[], float], long: Callable[[], T]) -> tuple[float, T]:
    """For a run too long to repeat. Return the short one's mean time before and after it, and its own result."""
    before, result, after = short(), long(), short()
    return (before + after) / 2, result


def percentile(values: Sequence[float], percent: float) -> float:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"Wrong {what}: {found!r}, where {expected!r} was expected.")


def spoken(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def faster(work: str, ours: float, rival: str, theirs: float, times: float) -> Row:
    ratio = theirs / ours
    return Row(
        work, spoken(ours), f"{rival}: {spoken(theirs)}", f"{ratio:.1f} times faster", f"{times:g}", ratio >= times
    )


def at_most(work: str, ours: float, usual: str, theirs: float, times: float) -> Row:
    ratio = ours / theirs
    return Row(
        work, spoken(ours), f"{usual}: {spoken(theirs)}", f"{ratio:.2f} times as long", f"{times:g}", ratio <= times
    )


def memory(work: str, peak_bytes: int) -> Row:
    return Row(
        f"{work}, largest process", f"{peak_bytes / MIB:,.0f} MiB", target="1 GiB", is_met=peak_bytes < 1024 * MIB
    )


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
