import threading
from contextvars import copy_context
from functools import partial
from queue import Queue

import pytest

import delvewright as dw
from delvewright.core import shipped
from delvewright.core.cancellation import Cancelled, is_wanted, raise_if_cancelled
from delvewright.vault.lint.linter import check_vault
from delvewright.workspace.background import Worker, WorkerGroup
from tests.screens import PATIENCE


def test_a_check_that_nobody_wants_stops():
    vault = dw.open_vaults(shipped.VAULTS / "crawl_sample.des").vaults[0]
    unwanted = copy_context()
    unwanted.run(is_wanted.set, lambda: False)
    with pytest.raises(Cancelled):
        unwanted.run(check_vault, vault)
    assert check_vault(vault) == []


def test_a_paused_task_rests_at_its_next_check_and_holds_up_no_later_one():
    workers = WorkerGroup()
    worker = workers.new()
    is_paused = threading.Event()
    done = []

    def rests():
        is_paused.wait()
        raise_if_cancelled()
        done.append("the paused task")

    worker.submit(rests, done.append, done.append)
    workers.pause(3600)
    is_paused.set()
    workers.wait_briefly(worker, 0.05)
    assert worker.is_busy
    worker.submit(lambda: "the next task", done.append, done.append)
    workers.wait()
    assert done == ["the next task"]


def test_only_the_newest_task_is_run_and_delivered():
    started = threading.Event()
    may_finish = threading.Event()
    ran = []
    delivered = []
    inbox = Queue()

    def task(name):
        started.set()
        may_finish.wait(PATIENCE)
        ran.append(name)
        worker.report(delivered.append, f"progress of {name}")
        return name

    worker = Worker(inbox.put)
    for name in ("first", "second", "third"):
        worker.submit(partial(task, name), delivered.append, pytest.fail)
        started.wait(PATIENCE)
    may_finish.set()
    while worker.is_busy:
        inbox.get(timeout=PATIENCE)()
    assert ran == ["first", "third"]
    assert delivered == ["progress of third", "third"]


def test_a_failure_is_delivered_as_one():
    inbox = Queue()
    errors = []
    Worker(inbox.put).submit(lambda: 1 / 0, pytest.fail, errors.append)
    inbox.get(timeout=PATIENCE)()
    assert isinstance(errors[0], ZeroDivisionError)
