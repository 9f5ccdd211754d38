"""Runs a batch on the workers of a Dask scheduler. All that they need travels with the tasks."""

import logging
import pickle
import re
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeVar

from delvewright.analysis.runners.processes import Progress, chunked, gathered
from delvewright.core.cancellation import is_wanted, raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.dungeon.build import forget_floors
from delvewright.vault.dialects.crawl import lua

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

_PACKAGE = "delvewright"
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d{1,5})")
_SECONDS_TO_CONNECT = 10
_SECONDS_WITH_NO_WORKER = 60
_SECONDS_BETWEEN_COUNTS = 1
_CHUNKS = 1000
"""Enough to keep hundreds of cores busy, and to lose little with a worker."""


class ClusterRunner:
    def __init__(self, address: str) -> None:
        """Raises InputError. Nothing is contacted yet."""
        self._address = address.strip()
        if find_spec("distributed") is None:
            raise self._error("needs Dask: in a checkout, run pip install '.[cluster]'")
        if not (found := _ADDRESS.fullmatch(self._address)) or not 0 < int(found["port"]) < 2**16:
            raise self._error("expected a host and a port, such as tcp://127.0.0.1:8786")

    def _error(self, cause: str) -> InputError:
        return InputError(cause, f"--scheduler {self._address}".strip())

    def map(
        self, work: Callable[[S, T], R], shared: S, tasks: Sequence[T], progress: Progress
    ) -> list[R]:
        with self._connected() as client:
            self._check_releases(client)
            # A task, since the scheduler can make that again if its worker dies. What is
            # scattered would be lost.
            parcel = client.submit(bytes, pickle.dumps((work, shared)), pure=False)
            executor, terms = client.get_executor(pure=False), (_release(), lua.is_on())
            futures = [
                executor.submit(_run_chunk, *terms, parcel, pickle.dumps(chunk))
                for chunk in chunked(tasks, _CHUNKS)
            ]
            return gathered(futures, self._minding_workers(client, progress))

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        """Leaving it calls off the tasks that are left."""
        import distributed  # Optional, and slow to load.

        dask: Any = distributed
        # Dask would log, with tracebacks, the same failures that are told below.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        try:
            client = dask.Client(self._address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = str(error.__cause__ or error).rpartition(": ")[2] or "it is silent"
            raise self._error(f"no Dask scheduler answers there ({cause})") from None
        try:
            yield client
        except dask.KilledWorker:
            cause = "several workers died on the same task, perhaps for want of memory"
            raise self._error(cause) from None
        except (CancelledError, OSError):
            raise self._error("the scheduler went away before the work was done") from None
        finally:
            client.close()

    def _check_releases(self, client: Any) -> None:
        """Asked with the standard library alone, which a machine that lacks this package has."""
        found = client.run(version, _PACKAGE, on_error="return")
        try:
            found[self._address] = client.run_on_scheduler(version, _PACKAGE)
        except ImportError as error:
            found[self._address] = error
        for machine, theirs in found.items():
            if not isinstance(theirs, OSError):  # One that has just died gets no task.
                _check_release(machine, theirs if isinstance(theirs, str) else None, _release())

    def _minding_workers(self, client: Any, progress: Progress) -> Progress:
        """Dask would wait for ever for a worker to join."""
        counted = seen = time.monotonic()

        def mind(share: float) -> None:
            nonlocal counted, seen
            progress(share)
            if share == 1 or (now := time.monotonic()) - counted < _SECONDS_BETWEEN_COUNTS:
                return
            counted = now
            if client.status != "running":
                raise ConnectionError
            if client.nthreads():
                seen = now
            elif now - seen > _SECONDS_WITH_NO_WORKER:
                cause = f"has had no worker for {_SECONDS_WITH_NO_WORKER} s"
                raise self._error(f"{cause}: start one with dask worker {self._address}")

        return mind


@cache
def _release() -> str:
    return version(_PACKAGE)


def _check_release(machine: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"{_PACKAGE} {theirs}" if theirs else f"no {_PACKAGE}"
        raise InputError(f"has {has}, and the same results need {ours} on every machine", machine)


_one_at_a_time = threading.Lock()
"""The Lua switch and the kept floors are a whole process's. Threads would gain nothing anyway."""


def _run_chunk(release: str, runs_lua: bool, parcel: bytes, tasks: bytes) -> list[Any]:
    import distributed

    worker = distributed.get_worker()
    _check_release(worker.address, _release(), release)  # It may have joined late.
    own = worker.state.tasks[worker.get_current_task()]
    token = is_wanted.set(lambda: own.state != "cancelled")  # Dask cannot stop a running task.
    try:
        with _one_at_a_time, lua.switched(runs_lua):
            work, shared = _unpacked(parcel, runs_lua)
            results = []
            for task in pickle.loads(tasks):
                raise_if_cancelled()
                results.append(work(shared, task))
            return results
    finally:
        is_wanted.reset(token)


@lru_cache(maxsize=1)
def _unpacked(parcel: bytes, runs_lua: bool) -> Any:
    """A worker outlives a batch, and the next may bring other Lua, or turn it off."""
    forget_floors()
    return pickle.loads(parcel)
