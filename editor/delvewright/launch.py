"""Starts the program. It imports next to nothing, so that Ctrl+C is quiet from the start."""

import signal
import sys
import time

INTERRUPTED = 130
_SECONDS_TO_CLEAN_UP = 1


class _InterruptHandler:
    """Ignores a Ctrl+C that comes just after another, since it would break into the clean-up."""

    ignore_until = 0.0

    def __call__(self, *_: object) -> None:
        if (now := time.monotonic()) >= self.ignore_until:
            self.ignore_until = now + _SECONDS_TO_CLEAN_UP
            raise KeyboardInterrupt


def main() -> None:
    try:
        try:
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, _InterruptHandler())
            from delvewright import cli

            cli.main()
        finally:  # Nothing is left to stop, and the exit handlers must not be cut short.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
