"""Keeps slow results between runs, as JSON. An entry that is stale or damaged is made again."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from delvewright.core.errors import InputError
from delvewright.core.files import make_folder, read_bytes, write_atomically


def digest(parts: Iterable[object]) -> str:
    """Return a name that changes whenever the printed form of any of the parts does."""
    return sha256(ascii(list(parts)).encode()).hexdigest()[:32]


def cache_path(name: str) -> Path:
    return user_cache_path("delvewright", appauthor=False) / name


def cached(subject: Iterable[object], inputs: str, build: Callable[[], Any]) -> Any:
    """Return what `build` makes, which must be plain data and follow from the `inputs` digest.

    There is one entry for each `subject`, so the cache does not grow as the inputs change.
    """
    subject = list(subject)
    if (value := read_entry(subject, inputs)) is not None:
        return value
    return json.loads(write_entry(subject, inputs, build()))


def read_entry(subject: Iterable[object], inputs: str) -> Any:
    """Return what was stored for these very inputs, or else None."""
    with suppress(InputError):
        seal, _, body = read_bytes(_path_of(subject)).partition(b"\n")
        if seal == _seal(inputs, body):
            return json.loads(body)
    return None


def write_entry(subject: Iterable[object], inputs: str, value: object) -> bytes:
    """Store plain data, if that can be done. Return its JSON."""
    path = _path_of(subject)
    body = json.dumps(value).encode()
    with suppress(InputError):  # Without a cache the work is only slower.
        make_folder(path.parent)
        write_atomically(path, _seal(inputs, body) + b"\n" + body)
    return body


def _path_of(subject: Iterable[object]) -> Path:
    return cache_path(f"{digest(subject)}.json")


def _seal(inputs: str, body: bytes) -> bytes:
    return sha256(inputs.encode() + body).hexdigest().encode()
