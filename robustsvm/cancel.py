"""Cooperative cancellation: long loops call `checkpoint` a few times a second."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


class CancelledError(Exception):
    """The user stopped the work."""


@contextmanager
def cancellable(stop: Event | None) -> Iterator[None]:
    """Make `checkpoint` raise in this thread once `stop` is set."""
    token = _stop.set(stop)
    try:
        yield
    finally:
        _stop.reset(token)


def current_stop() -> Event | None:
    """The event that this thread obeys, to hand on to worker threads."""
    return _stop.get()


def checkpoint() -> None:
    stop = _stop.get()
    if stop is not None and stop.is_set():
        raise CancelledError
