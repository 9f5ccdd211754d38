"""Lets long work on a thread stop as soon as nobody wants its result."""

from collections.abc import Callable
from contextvars import ContextVar

is_wanted: ContextVar[Callable[[], bool]] = ContextVar("is_wanted", default=lambda: True)


class Cancelled(Exception):
    """Ends work whose result is no longer wanted."""


def raise_if_cancelled() -> None:
    if not is_wanted.get()():
        raise Cancelled
