"""The program's entry. It imports next to nothing, so that Ctrl+C is quiet from the start."""

import signal
import sys

INTERRUPTED = 130


def main() -> None:
    try:
        try:
            from delvewright import cli

            cli.main()
        finally:  # Nothing is left to stop, and the exit handlers must not be cut short.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
