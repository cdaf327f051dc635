"""Running the pieces of a study on local threads or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event, Lock
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import ThreadpoolController

from robustsvm.cancel import CancelledError, cancellable, checkpoint, current_stop
from robustsvm.errors import InputError
from robustsvm.study.cohort import Cohort
from robustsvm.study.fold_work import perform
from robustsvm.study.plan import Piece, plan
from robustsvm.study.records import Records

Progress = Callable[[float], None]
T = TypeVar("T")


def stages(items: Sequence[T], progress: Progress) -> Iterator[tuple[T, Progress]]:
    """Each item with its own equal share of `progress`."""

    def advance(before: int, done: float) -> None:
        progress((before + done) / len(items))

    return ((item, partial(advance, number)) for number, item in enumerate(items))


class _SerialBlas:
    """Keeps BLAS on one thread while any study runs: sums then never depend on the cores.

    The limit is process-wide, so the last study to finish is the one that lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._users = Lock(), 0
        self._controller: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._controller = self._controller or ThreadpoolController()
                self._limit = self._controller.limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()


def execute(
    cohort: Cohort, jobs: int | None, scheduler: str | None, progress: Progress
) -> list[Records]:
    if scheduler:
        with _connected(scheduler) as client:
            pieces = plan(cohort, max(sum(client.nthreads().values()), 1))
            return _on_cluster(client, cohort, pieces, _counter(pieces, progress))
    workers = jobs if jobs and jobs > 0 else cpu_count()
    pieces = plan(cohort, workers)
    return _on_threads(cohort, pieces, workers, _counter(pieces, progress))


def _counter(pieces: Sequence[Piece], progress: Progress) -> Callable[..., None]:
    total, done, lock = sum(piece.steps for piece in pieces), 0, Lock()

    def advance(steps: int = 1) -> None:
        nonlocal done
        with lock:
            done += steps
            progress(done / total)

    return advance


def _on_threads(
    cohort: Cohort, pieces: Sequence[Piece], workers: int, advance: Callable[[], None]
) -> list[Records]:
    """Threads, because the solvers release the GIL and nothing then needs copying or importing."""
    stop = current_stop() or Event()

    def work(piece: Piece) -> Records:
        with cancellable(stop):
            return perform(cohort, piece, advance)

    try:
        run_all = Parallel(workers, backend="threading", batch_size=1)
        return run_all(delayed(work)(piece) for piece in pieces)
    except BaseException:
        stop.set()  # or the other threads would work on after an error or Ctrl-C
        raise


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client


def _on_cluster(
    client: Any, cohort: Cohort, pieces: Sequence[Piece], advance: Callable[[int], None]
) -> list[Records]:
    from distributed import wait

    # As a task's result, unlike scattered data, the cohort is rebuilt if its worker dies.
    # Each worker fetches it once.
    shared = client.submit(_identity, cohort, pure=False)
    futures = [client.submit(_perform_remotely, shared, piece, pure=False) for piece in pieces]
    waiting = dict(zip(futures, pieces, strict=True))
    finished = {}
    while waiting:
        try:
            checkpoint()
            done = wait(list(waiting), timeout=0.5, return_when="FIRST_COMPLETED").done
        except TimeoutError:
            continue
        except CancelledError:
            client.cancel(futures)
            raise
        for future in done:
            finished[future] = future.result()
            advance(waiting.pop(future).steps)
    return [finished[future] for future in futures]


def _identity(cohort: Cohort) -> Cohort:
    return cohort


def _perform_remotely(cohort: Cohort, piece: Piece) -> Records:
    with serial_blas:
        return perform(cohort, piece)
