"""Runs a batch on the workers of a Dask scheduler. All that they need travels with the tasks."""

import logging
import pickle
import re
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, TypeVar

from delvewright.analysis.runners.processes import (
    ProcessRunner,
    Progress,
    RunBatch,
    Runner,
    chunks_of,
    gather,
)
from delvewright.core.cancellation import Cancelled, is_wanted
from delvewright.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

_PACKAGE = "delvewright"
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d{1,5})")
_SECONDS_TO_CONNECT = 10
_SECONDS_WITH_NO_WORKER = 60
_SECONDS_BETWEEN_COUNTS = 1
_CHUNKS = 1000
"""Enough to keep hundreds of cores busy, and to lose little with a worker."""


class ClusterRunner(Runner):
    def __init__(self, address: str) -> None:
        """Check the address, and contact nothing yet. Raises InputError."""
        self._address = address.strip()
        if find_spec("distributed") is None:
            raise self._error("needs Dask: in a checkout, run pip install '.[cluster]'")
        found = _ADDRESS.fullmatch(self._address)
        if not found or not 0 < int(found["port"]) < 2**16:
            raise self._error("expected a host and a port, such as tcp://127.0.0.1:8786")

    def _error(self, cause: str) -> InputError:
        return InputError(cause, f"--scheduler {self._address}".strip())

    @contextmanager
    def started(self, work: Callable[[T], R]) -> Iterator[RunBatch[T, R]]:
        def run_batch(tasks: Sequence[T], progress: Progress) -> list[R]:
            futures = [
                executor.submit(_run_chunk, _release(), pickled_work, pickle.dumps(chunk))
                for chunk in chunks_of(tasks, _CHUNKS)
            ]
            return gather(futures, self._watch_workers(client, progress))

        with self._connected() as client:
            self._check_releases(client)
            # A task, since the scheduler can make that again if its worker dies. What is
            # scattered would be lost.
            pickled_work = client.submit(bytes, pickle.dumps(work), pure=False)
            executor = client.get_executor(pure=False)
            yield run_batch

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        """Connect a client. Leaving the block cancels the tasks that are left."""
        import distributed  # Optional, and slow to load.

        dask: Any = distributed
        # Dask would log, with tracebacks, the same failures that are reported below.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module="distributed")
        try:
            self._check_dask_versions(dask)
            client = dask.Client(self._address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except InputError:
            raise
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

    def _check_dask_versions(self, dask: Any) -> None:
        """Ask without a client, since one of another version may be unable even to connect."""

        async def ask() -> dict[str, Any]:
            security = dask.Security().get_connection_args("client")
            link = dask.rpc(self._address, timeout=_SECONDS_TO_CONNECT, connection_args=security)
            async with link as scheduler:
                found = {self._address: await scheduler.versions()}
                workers = await scheduler.broadcast(msg={"op": "versions"}, on_error="ignore")
                return {**found, **workers}

        found = dask.utils.LoopRunner().run_sync(ask, callback_timeout=3 * _SECONDS_TO_CONNECT)
        ours = dask.__version__
        for machine, versions in found.items():
            if (theirs := versions["packages"]["distributed"]) != ours:
                cause = f"Dask version mismatch: it has {theirs}, and this machine has {ours}"
                cure = f"pip install distributed=={ours}"
                raise InputError(f"{cause}. Every machine needs the same: {cure}", machine)

    def _check_releases(self, client: Any) -> None:
        """Ask each machine's release through the standard library, as it may lack this package."""
        found = client.run(version, _PACKAGE, on_error="return")
        try:
            found[self._address] = client.run_on_scheduler(version, _PACKAGE)
        except ImportError as error:
            found[self._address] = error
        for machine, theirs in found.items():
            if not isinstance(theirs, OSError):  # One that has just died gets no task.
                _check_release(machine, theirs if isinstance(theirs, str) else None, _release())

    def _watch_workers(self, client: Any, progress: Progress) -> Progress:
        """Wrap `progress` so that it fails if no worker is left. Dask would wait for ever."""
        counted_at = seen_at = time.monotonic()

        def watch(share: float) -> None:
            nonlocal counted_at, seen_at
            progress(share)
            now = time.monotonic()
            if share == 1 or now - counted_at < _SECONDS_BETWEEN_COUNTS:
                return
            counted_at = now
            if client.status != "running":
                raise ConnectionError
            if client.nthreads():
                seen_at = now
            elif now - seen_at > _SECONDS_WITH_NO_WORKER:
                cause = f"has had no worker for {_SECONDS_WITH_NO_WORKER} s"
                cure = f"start one with dask worker {self._address}, on the same version of Dask"
                raise self._error(f"{cause}: {cure}")

        return watch


@cache
def _release() -> str:
    return version(_PACKAGE)


def _check_release(machine: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"{_PACKAGE} {theirs}" if theirs else f"no {_PACKAGE}"
        raise InputError(f"has {has}, and the same results need {ours} on every machine", machine)


def _run_chunk(release: str, pickled_work: bytes, pickled_tasks: bytes) -> list[Any]:
    import distributed

    worker = distributed.get_worker()
    _check_release(worker.address, _release(), release)  # It may have joined late.
    own = worker.state.tasks[worker.get_current_task()]
    token = is_wanted.set(lambda: own.state != "cancelled")  # Dask cannot stop a running task.
    try:
        work = _unpickle_once(pickled_work)
        return ProcessRunner(jobs=1).map(work, pickle.loads(pickled_tasks), lambda _: None)
    except Cancelled:
        # When a worker dies, Dask cancels the tasks that needed its data, and then wants them back.
        raise distributed.Reschedule from None
    finally:
        is_wanted.reset(token)


# The chunks of one batch then share its cache of floors.
_unpickle_once = lru_cache(maxsize=1)(pickle.loads)
