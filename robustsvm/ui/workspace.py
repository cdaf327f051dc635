"""One visitor's work, kept in memory so that it outlives a page switch or a reload."""

import io
import secrets
import time
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from threading import Lock
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from robustsvm.data.dataset import Dataset
from robustsvm.study.model import Model
from robustsvm.study.result import Result
from robustsvm.ui.jobs import QUEUE, Job, Work

T = TypeVar("T")
MOST_RESULTS = 12
MOST_VIEWS = 4
MOST_DRAWN = 24
MOST_BYTES = 4 * 2**30
MOST_VISITORS = 500
IDLE_SECONDS = 24 * 3600


@dataclass(frozen=True, eq=False)
class Source:
    """A dataset, its digest, and the command-line arguments that read it again."""

    data: Dataset
    digest: str
    arguments: tuple[str, ...]


@dataclass(eq=False)
class Recent:
    """The last few things built for display, each rebuilt only when its key changes."""

    most: int
    entries: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, build: Callable[[], T]) -> T:
        entries = self.entries  # another tab of this browser may replace it
        value = entries[key] if key in entries else build()
        self.entries = newest(self.entries, key, value, self.most)
        return value


@dataclass(eq=False)
class Run:
    """`drawn` keeps the figures and tables that a page has built from the result."""

    result: Result
    arguments: tuple[str, ...] = ()
    drawn: Recent = field(default_factory=lambda: Recent(MOST_DRAWN))


@dataclass(frozen=True)
class UploadedFile:
    name: str
    content: bytes

    def open(self) -> io.BytesIO:
        stream = io.BytesIO(self.content)
        stream.name = self.name
        return stream


@dataclass
class Upload:
    """`source` is the last good reading, which a failed one does not replace."""

    files: list[UploadedFile] = field(default_factory=list)
    sheet: UploadedFile | None = None
    options: dict[str, Any] = field(default_factory=dict)
    source: Source | None = None
    problem: tuple[str, str, tuple[str, ...]] | None = None  # message, option, choices
    columns: list[str] = field(default_factory=list)
    generation: int = 0  # of the upload boxes, which only a new key empties
    edition: int = 0  # of the files and options
    read_edition: int = 0


@dataclass(eq=False)
class Workspace:
    user: str = ""
    seen: float = field(default_factory=time.monotonic)
    widgets: dict[str, Any] = field(default_factory=dict)
    pressed: set[tuple[str, str]] = field(default_factory=set)  # buttons, by label and slot
    uploads: dict[str, Upload] = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)
    runs: dict[Hashable, Run] = field(default_factory=dict)
    shown: dict[str, tuple[Hashable, Run]] = field(default_factory=dict)
    model: Model | None = None
    raman: dict[Any, dict[str, float]] = field(default_factory=dict)
    genes: dict[Hashable, Any] = field(default_factory=dict)
    views: Recent = field(default_factory=lambda: Recent(MOST_VIEWS))

    def start(self, slot: str, title: str, work: Work) -> None:
        if not self.busy(slot):
            self.jobs[slot] = Job(title, work)
            QUEUE.submit(self, self.jobs[slot])

    def busy(self, slot: str) -> bool:
        return slot in self.jobs and self.jobs[slot].active

    def keep(self, key: Hashable, run: Run) -> None:
        self.runs = newest(self.runs, key, run, MOST_RESULTS)


def newest(entries: Mapping[Hashable, T], key: Hashable, value: T, most: int) -> dict[Hashable, T]:
    """A new mapping, so that a page can read the old one while a job adds to it."""
    others = [(k, v) for k, v in entries.items() if k != key]
    return dict([*others, (key, value)][-most:])


class Workspaces:
    """All visitors' work. Past the limits, whoever has been away longest loses theirs first."""

    def __init__(self, most_bytes: int = MOST_BYTES, most_visitors: int = MOST_VISITORS) -> None:
        self._by_key: dict[str, Workspace] = {}
        self._most_bytes, self._most_visitors = most_bytes, most_visitors
        self._lock = Lock()

    def enter(self, key: str | None, user: str = "") -> tuple[str, Workspace]:
        """The workspace of a key that was issued to this user; for any other key, a new one."""
        with self._lock:
            found = self._by_key.get(key or "")
            if key is None or found is None or found.user != user:
                key, found = secrets.token_urlsafe(32), Workspace(user)
                self._by_key[key] = found
            found.seen = time.monotonic()
            return key, found

    def trim(self) -> None:
        with self._lock:
            by_age = sorted(self._by_key.items(), key=lambda item: item[1].seen)
            sizes = {key: size_of(workspace) for key, workspace in by_age}
            # Visitors who brought nothing make room before those who did.
            for key, workspace in sorted(by_age[:-1], key=lambda item: sizes[item[0]] > 0):
                crowded = len(sizes) > self._most_visitors
                heavy = sizes[key] > 0 and sum(sizes.values()) > self._most_bytes
                if crowded or heavy or time.monotonic() - workspace.seen > IDLE_SECONDS:
                    for job in workspace.jobs.values():
                        job.cancel()
                    del self._by_key[key], sizes[key]


def size_of(value: Any) -> int:
    """Roughly the bytes in the arrays, tables and files that `value` holds."""
    if isinstance(value, np.ndarray | bytes):
        return value.nbytes if isinstance(value, np.ndarray) else len(value)
    if isinstance(value, pd.DataFrame):
        return 12 * value.size
    parts: Iterable[Any] = ()
    if is_dataclass(value):
        parts = [getattr(value, part.name) for part in fields(value)]
    elif isinstance(value, dict | list | tuple):
        parts = list(value.values() if isinstance(value, dict) else value)
    return sum(map(size_of, parts))


WORKSPACES = Workspaces()
