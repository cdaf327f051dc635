"""What every benchmark shares."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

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
