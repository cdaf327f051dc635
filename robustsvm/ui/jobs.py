"""Background work, queued fairly between visitors."""

import logging
import time
from collections import deque
from collections.abc import Callable, Hashable
from threading import Event, Lock, Thread
from typing import Literal

from joblib import cpu_count

from robustsvm.cancel import CancelledError, cancellable
from robustsvm.errors import InputError

Work = Callable[[Callable[[float], None]], None]
State = Literal["queued", "running", "done", "failed", "cancelled"]


class Job:
    """`work` is given a function to report its progress to, and stores its own outcome."""

    def __init__(self, title: str, work: Work) -> None:
        self.title = title
        self.state: State = "queued"
        self.progress = 0.0
        self.error = ""
        self._work: Work | None = work
        self._stop, self._lock = Event(), Lock()
        self._started = self._advanced = 0.0

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        if self.progress == 0:
            return None
        total = (self._advanced - self._started) / self.progress
        return max(total - (time.monotonic() - self._started), 0.0)

    def cancel(self) -> None:
        with self._lock:
            self._stop.set()
            if self.state == "queued":
                self.state, self._work = "cancelled", None

    def perform(self) -> None:
        with self._lock:
            work, self._work = self._work, None  # so that a finished job holds no data
            if work is None:
                return
            self.state, self._started = "running", time.monotonic()
        try:
            with cancellable(self._stop):
                work(self._report)
            self.state = "done"
        except CancelledError:
            self.state = "cancelled"
        except InputError as error:
            self.error, self.state = str(error), "failed"
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error, self.state = "The run failed. The server's log has the details.", "failed"

    def _report(self, done: float) -> None:
        self._advanced, self.progress = time.monotonic(), done


class Queue:
    """Runs `slots` jobs at a time. A visitor runs one at a time, and then goes to the back."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._waiting: dict[Hashable, deque[Job]] = {}
        self._busy: set[Hashable] = set()
        self._lock = Lock()

    @property
    def fair_share(self) -> int:
        """The cores for a job that starts now. More threads than cores would slow every page."""
        return max(cpu_count() // max(len(self._busy), 1), 1)

    def submit(self, owner: Hashable, job: Job) -> None:
        with self._lock:
            self._waiting.setdefault(owner, deque()).append(job)
            self._dispatch()

    def _dispatch(self) -> None:
        idle = [owner for owner in self._waiting if owner not in self._busy]
        for owner in idle[: self._slots - len(self._busy)]:
            job = self._waiting[owner].popleft()
            if not self._waiting[owner]:
                del self._waiting[owner]
            self._busy.add(owner)
            Thread(target=self._serve, args=(owner, job), daemon=True).start()

    def _serve(self, owner: Hashable, job: Job) -> None:
        job.perform()
        with self._lock:
            self._busy.remove(owner)
            if owner in self._waiting:
                self._waiting[owner] = self._waiting.pop(owner)
            self._dispatch()


QUEUE = Queue(slots=3)
