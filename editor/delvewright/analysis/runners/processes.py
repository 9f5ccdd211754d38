"""One pure function over many tasks, on one core or many, with the same results."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, redirect_stderr, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, Protocol, TypeVar

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[float], object]

_PATIENCE = 0.05
"""Seconds between looks at whether the work is still wanted."""
_CHUNKS = 100
_WORTH_A_POOL = 0.5
"""Seconds of work left. Less is done before the workers would have started."""


class Runner(Protocol):
    def map(
        self, work: Callable[[S, T], R], shared: S, tasks: Sequence[T], progress: Progress
    ) -> list[R]:
        """The results, in the order of the tasks."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunked(tasks: Sequence[T], about: int = _CHUNKS) -> list[Sequence[T]]:
    size = max(1, len(tasks) // about)
    return [tasks[start : start + size] for start in range(0, len(tasks), size)]


class ProcessRunner:
    def __init__(self, jobs: int | None = None, spare_this_one: bool = False) -> None:
        """The app spares its own process, where the work would hold the GIL against the keys."""
        self._jobs, self._spare_this_one = jobs or cores(), spare_this_one

    def map(
        self, work: Callable[[S, T], R], shared: S, tasks: Sequence[T], progress: Progress
    ) -> list[R]:
        results: list[R] = []
        start = time.monotonic()
        while not self._spare_this_one and len(results) < len(tasks):
            raise_if_cancelled()
            results.append(work(shared, tasks[len(results)]))
            progress(len(results) / len(tasks))
            spent = time.monotonic() - start
            if self._jobs > 1 and spent * (len(tasks) / len(results) - 1) > _WORTH_A_POOL:
                break
        if not (chunks := chunked(tasks[len(results) :])):
            return results
        with _pool(min(self._jobs, len(chunks)), work, shared) as pool:
            with _interrupts_held():
                futures = [pool.submit(_run_chunk, chunk) for chunk in chunks]
            before = len(results) / len(tasks)
            return results + gathered(futures, lambda part: progress(before + (1 - before) * part))


def gathered(futures: Sequence[Future[list[R]]], progress: Progress) -> list[R]:
    """The results of every chunk, in order."""
    waiting = set(futures)
    while waiting:
        raise_if_cancelled()
        with _interrupts_held():  # Ctrl+C could leave futures locked, and their pool unable to end.
            done, waiting = wait(waiting, _PATIENCE, FIRST_COMPLETED)
            has_failed = any(future.exception() for future in done)
        progress(1 - len(waiting) / len(futures))
        if has_failed:
            break
    # In order, so that the same task's failure is told however many workers there are.
    return [result for future in futures for result in future.result()]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl+C waits until this is left. A worker started meanwhile is deaf to it from birth."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _pool(workers: int, work: object, shared: object) -> Iterator[ProcessPoolExecutor]:
    """Its workers end when the lifeline closes: on leaving here, or however this process dies."""
    context = multiprocessing.get_context("spawn")
    if os.name == "posix":
        with redirect_stderr(sys.__stderr__):  # A running app's stderr is no file.
            resource_tracker.ensure_running()
    far_end, lifeline = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (far_end, work, shared))
    try:
        yield pool
    except BrokenExecutor:
        raise InputError(
            "a worker process died, perhaps for want of memory: try fewer jobs"
        ) from None
    finally:
        with _interrupts_held():
            lifeline.close()
            pool.shutdown(cancel_futures=True)
            far_end.close()


_of_this_worker: dict[str, Any] = {}


def _start_worker(lifeline: Connection, work: object, shared: object) -> None:
    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    _of_this_worker.update(work=work, shared=shared)


def _run_chunk(tasks: Sequence[object]) -> list[Any]:
    return [_of_this_worker["work"](_of_this_worker["shared"], task) for task in tasks]
