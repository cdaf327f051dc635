"""What every benchmark shares."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from threading import Event, Thread
from typing import TypeVar

import psutil
from threadpoolctl import threadpool_limits

T = TypeVar("T")
CHECKOUT = Path(__file__).parents[1]
REAL_DATA = Path(os.environ.get("ROBUSTSVM_TEST_DATA", CHECKOUT.parent / "shared" / "data"))
os.environ.setdefault("ROBUSTSVM_DATA", str(REAL_DATA / "catalog"))


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The fastest of `repeats` runs in seconds, with BLAS on one thread, and the last outcome."""
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.perf_counter()
            outcome = work()
            seconds.append(time.perf_counter() - start)
    return min(seconds), outcome


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")


def memory_of(pid: int) -> float:
    """The resident megabytes of a process and its children."""
    try:
        process = psutil.Process(pid)
        return sum(p.memory_info().rss for p in [process, *process.children(True)]) / 1e6
    except psutil.Error:  # it ended meanwhile
        return 0.0


def watched(work: Callable[[], object], pid: int) -> str:
    """The seconds that `work` takes, and the peak memory of a process meanwhile."""
    peaks, done = [memory_of(pid)], Event()

    def sample() -> None:
        while not done.wait(0.1):
            peaks.append(memory_of(pid))

    Thread(target=sample, daemon=True).start()
    start = time.perf_counter()
    work()
    done.set()
    return f"{time.perf_counter() - start:.1f} s, {max(peaks):,.0f} MB"
