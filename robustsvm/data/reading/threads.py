"""Working through a large file on every core. Arrow and numpy leave the interpreter free."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from robustsvm.cancel import checkpoint

T = TypeVar("T")
_PIECES_AHEAD = 64  # bounds the memory in use, and the work done past a limit


def in_order(work: Callable[[int], T], starts: Sequence[int]) -> Iterator[T]:
    """The outcome of `work` on each piece, which is given by its start."""
    if len(starts) == 1:
        checkpoint()
        yield work(starts[0])
        return
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for first in range(0, len(starts), _PIECES_AHEAD):
            for outcome in pool.map(work, starts[first : first + _PIECES_AHEAD]):
                checkpoint()
                yield outcome
