"""Calls a user's Python function for each request on standard input. It runs as a script.

It needs only the standard library, so that it can run in the Python of the user's own game.
Each answer is one line of JSON: the map's rows, or the error and its place.
"""

import importlib.util
import inspect
import json
import os
import sys
import traceback
from itertools import islice
from pathlib import Path
from typing import Any


def load(path: Path, name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location(path.stem, path)
    assert spec
    assert spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    # From the source, since cached bytecode can miss an edit that is made within a second.
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    if not callable(getattr(module, name, None)):
        raise LookupError(f"{path.name} has no function called {name}")
    return getattr(module, name)


def call(function: Any, request: dict[str, Any]) -> Any:
    """Pass the seed and the size by name, and only those that the function takes."""
    parameters = inspect.signature(function).parameters
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    constants = request.pop("constants")
    given = {name: value for name, value in request.items() if takes_any or name in parameters}
    return function(**given, **constants)


def plain(made: Any, longest_side: int) -> Any:
    """Return text, or rows that are each text or a list of the texts of their squares.

    Rows and squares may come without end, so only enough are taken to show that they are too many.
    """
    if isinstance(made, str):
        return made
    if isinstance(made, (bytes, dict)) or not hasattr(made, "__iter__"):
        kind = "None" if made is None else type(made).__name__
        raise TypeError(f"it must return text, a list of rows or a 2-D array, not {kind}")
    rows = made.tolist() if hasattr(made, "tolist") else made
    return [plain_row(row, longest_side) for row in islice(rows, longest_side + 1)]


def plain_row(row: Any, longest_side: int) -> Any:
    if isinstance(row, str):
        return row
    if not hasattr(row, "__iter__"):
        raise TypeError(f"each row must be text or a list of squares, not {type(row).__name__}")
    return list(map(square_text, islice(row, longest_side + 1)))


def square_text(square: Any) -> str:
    if isinstance(square, bytes):
        return square.decode("latin-1")
    square = getattr(square, "value", square)  # As of an enumeration.
    return square if isinstance(square, str) else str(int(square))


def described(error: BaseException, folder: Path) -> dict[str, Any]:
    """Return an error's text, and the last place in the user's own files that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno) for frame in frames]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        message = error.msg
    own = [place for place in places if Path(place[0]).parent == folder]
    path, line = own[-1] if own else (None, None)
    return {"error": f"{type(error).__name__}: {message}", "path": path, "line": line}


def main(path: Path, name: str, longest_side: int) -> None:
    requests = os.fdopen(os.dup(0), "rb")
    answers = os.fdopen(os.dup(1), "w")
    # What the function prints must not be taken for an answer, nor may it read a request.
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    function = None
    for line in requests:
        try:
            function = function or load(path, name)
            answer = {"map": plain(call(function, json.loads(line)), longest_side)}
        except (Exception, SystemExit) as error:
            answer = described(error, path.parent)
        print(json.dumps(answer), end="\n\n", file=answers, flush=True)


if __name__ == "__main__":
    sys.path.pop(0)  # Or our own modules, which lie beside this, could hide the user's.
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
