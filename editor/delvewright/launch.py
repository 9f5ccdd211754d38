"""The program's entry. It imports next to nothing, so that Ctrl+C is quiet from the start."""

import signal
import sys
import time

INTERRUPTED = 130
_SECONDS_TO_TIDY = 1


class _Interrupts:
    """Presses just after one are dropped, since they would break into its tidying up."""

    deaf_until = 0.0

    def __call__(self, *_: object) -> None:
        if (now := time.monotonic()) >= self.deaf_until:
            self.deaf_until = now + _SECONDS_TO_TIDY
            raise KeyboardInterrupt


def main() -> None:
    try:
        try:
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, _Interrupts())
            from delvewright import cli

            cli.main()
        finally:  # Nothing is left to stop, and the exit handlers must not be cut short.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
