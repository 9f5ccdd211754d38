"""Tunes Python's garbage collector and its switching of threads, so that keys are answered soon."""

import gc
import sys

_COLLECTION_THRESHOLDS = (5_000, 1, 170)
"""Young collections are kept short and full ones rare, since either holds up the keys."""
_SWITCH_SECONDS = 0.0005
"""Each read and write of the terminal waits this long for a thread that is building."""


def tune_for_starting() -> None:
    """Collect no garbage, since nearly all that starting makes is kept."""
    gc.disable()


def tune_for_keys() -> None:
    """Collect garbage again, but not among what is loaded now, such as every open vault."""
    gc.freeze()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)
