"""Maps one pure function over many tasks, on one core or many, with the same results."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stderr, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.child_processes import kill_all
from delvewright.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
Progress = Callable[[float], object]
"""Is called now and then with the share of the work that is done."""
RunBatch = Callable[[Sequence[T], Progress], list[R]]
"""Runs some tasks, and returns their results in the same order."""

MOST_JOBS = 1024
_MOST_WORKERS_ON_WINDOWS = 61
"""Python's pool refuses more there."""
_POLL_SECONDS = 0.05
_CHUNKS = 100
_WORTH_A_POOL = 0.5
"""Seconds of work left. Less is done before the workers would have started."""
_work: Callable[[Any], object]
"""Set in a worker process only."""


class Runner(ABC):
    """Runs tasks somewhere. The work is pickled once for each worker."""

    @abstractmethod
    def started(self, work: Callable[[T], R]) -> AbstractContextManager[RunBatch[T, R]]:
        """Provide a function that runs a batch. One batch after another uses the same workers."""

    def map(self, work: Callable[[T], R], tasks: Sequence[T], progress: Progress) -> list[R]:
        """Run one batch, and return the results in the order of the tasks."""
        with self.started(work) as run_batch:
            return run_batch(tasks, progress)


class ProcessRunner(Runner):
    """Starts in this process, and hands the rest to workers once the work proves long."""

    def __init__(self, jobs: int | None = None, workers_only: bool = False) -> None:
        """The app uses only workers, since work in its own process would delay the keys."""
        self._jobs = jobs or count_cores()
        self._workers_only = workers_only

    @contextmanager
    def started(self, work: Callable[[T], R]) -> Iterator[RunBatch[T, R]]:
        most = _MOST_WORKERS_ON_WINDOWS if sys.platform == "win32" else MOST_JOBS
        pool: ProcessPoolExecutor | None = None
        seconds_of_earlier_batches = 0.0

        def run_batch(tasks: Sequence[T], progress: Progress) -> list[R]:
            nonlocal pool, seconds_of_earlier_batches
            start = time.monotonic()
            patience = _WORTH_A_POOL - seconds_of_earlier_batches
            uses_workers = pool is not None or self._workers_only
            results = [] if uses_workers else self._run_here(work, tasks, progress, patience)
            seconds_of_earlier_batches += time.monotonic() - start
            if not (chunks := chunks_of(tasks[len(results) :])):
                return results
            pool = pool or stack.enter_context(_pool(min(self._jobs, most), work))
            with _interrupts_held():
                futures = [pool.submit(_run_chunk, chunk) for chunk in chunks]
            return results + gather(futures, part_of(progress, len(results) / len(tasks), 1))

        with ExitStack() as stack:
            yield run_batch

    def _run_here(
        self, work: Callable[[T], R], tasks: Sequence[T], progress: Progress, patience: float
    ) -> list[R]:
        """Run tasks in this process, until those that are left would take over `patience` s."""
        results: list[R] = []
        start = time.monotonic()
        for task in tasks:
            raise_if_cancelled()
            results.append(work(task))
            progress(len(results) / len(tasks))
            seconds_left = (time.monotonic() - start) * (len(tasks) / len(results) - 1)
            if self._jobs > 1 and seconds_left > patience:
                break
        return results


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Return the progress of one stage, which takes the whole work from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def chunks_of(tasks: Sequence[T], about: int = _CHUNKS) -> list[Sequence[T]]:
    size = max(1, len(tasks) // about)
    return [tasks[start : start + size] for start in range(0, len(tasks), size)]


def gather(futures: Sequence[Future[list[R]]], progress: Progress) -> list[R]:
    """Wait for every chunk, and return their results in order."""
    waiting = set(futures)
    has_failed = False
    while waiting and not has_failed:
        raise_if_cancelled()
        with _interrupts_held():  # Ctrl+C could leave futures locked, and their pool unable to end.
            done, waiting = wait(waiting, _POLL_SECONDS, FIRST_COMPLETED)
            has_failed = any(future.exception() for future in done)
        progress(1 - len(waiting) / len(futures))
    # In order, so that the same task's failure is raised however many workers there are.
    return [result for future in futures for result in future.result()]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Make Ctrl+C wait until the block is left. A worker started meanwhile never gets it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _pool(workers: int, work: Callable[[Any], object]) -> Iterator[ProcessPoolExecutor]:
    """Start workers that end when a pipe closes: on leaving here, or however this process dies."""
    context = multiprocessing.get_context("spawn")
    if os.name == "posix":
        with redirect_stderr(sys.__stderr__):  # A running app's stderr is no file.
            resource_tracker.ensure_running()
    their_end, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (their_end, work))
    try:
        yield pool
    except BrokenExecutor:
        cause = "a worker process died, perhaps for want of memory: try fewer jobs"
        raise InputError(cause) from None
    finally:
        with _interrupts_held():
            our_end.close()
            pool.shutdown(cancel_futures=True)
            their_end.close()


def _start_worker(pipe: Connection, work: Callable[[Any], object]) -> None:
    def exit_when_pipe_closes() -> None:
        with suppress(EOFError, OSError):
            pipe.recv_bytes()
        kill_all()
        os._exit(0)

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_when_pipe_closes, daemon=True).start()


def _run_chunk(tasks: Sequence[object]) -> list[Any]:
    return [_work(task) for task in tasks]
