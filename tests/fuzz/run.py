"""Fuzzes the readers with atheris: ./dev fuzz [TARGET...] [--seconds N].

A run goes on past a fault, and keeps the shortest input for each place that failed.
"""

import argparse
import random
import re
import subprocess
import sys
import traceback
import zlib
from pathlib import Path

import atheris

WORK = Path(__file__).parents[2] / ".fuzz"
_SECONDS_FOR_AN_INPUT = 10
_VALUE = re.compile(rb"""-?\d+(?:\.\d+)?|"[^"\n]*"|\[[^\[\]\n]*\]|\{[^{}\n]*\}|true|false|null""")
_WORD = re.compile(rb"\w+|[^\w\s]")
_ODD_VALUES = (
    *(b"0", b"1", b"2", b"-1", b"0.0", b"1e-9", b"1e308", b"nan", b"inf", b"1000000000"),
    *(b"9" * 25, b"9" * 5000, b"0x" + b"f" * 4000, b"true", b"null", b"1979-05-27", b"[]", b"{}"),
    *(b"[[]]", b"[0, 0]", b"[-1, 99]", b'""', b'" "', b'"\\u0000"', "\u00b2".encode()),
)


def _mutated(data, most, seed):
    """Change an input, mostly by a whole value, word or line, since blind changes seldom parse."""
    dice = random.Random(seed)
    lines = data.splitlines(keepends=True)
    kind = dice.randrange(8)
    found = list((_VALUE if kind < 3 else _WORD).finditer(data))
    if kind < 4 and found:
        old = dice.choice(found)
        new = dice.choice(_ODD_VALUES) if kind < 2 else dice.choice(found)[0]
        return (data[: old.start()] + new + data[old.end() :])[:most]
    if kind < 6 and lines:
        line = lines.pop(dice.randrange(len(lines)))
        for _ in range(dice.randrange(3)):
            lines.insert(dice.randint(0, len(lines)), line)
        return b"".join(lines)[:most]
    return atheris.Mutate(data, most)


def _fuzz(name, seconds):
    """Fuzz one target. This never returns, since libFuzzer ends the process."""
    with atheris.instrument_imports(include=["delvewright"]):
        from tests.fuzz.harness import scratch_folder
        from tests.fuzz.targets import TARGETS
    target = TARGETS[name]
    corpus = WORK / "corpus" / name
    faults = WORK / "faults" / name
    for folder in (corpus, faults):
        folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(data)

    def attempt(data):
        try:
            target.attempt(data)
        except Exception as error:
            places = [frame[:2] for frame in traceback.extract_tb(error.__traceback__)][-3:]
            file = faults / f"{type(error).__name__}-{zlib.crc32(str(places).encode()):08x}"
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)
                file.with_suffix(".log").write_text(traceback.format_exc(), "utf-8", "replace")

    options = [f"-max_total_time={seconds}", f"-timeout={_SECONDS_FOR_AN_INPUT}", "-max_len=12000"]
    options += ["-len_control=0", "-rss_limit_mb=2048", f"-artifact_prefix={faults}/"]
    atheris.Setup([name, str(corpus), *options], attempt, custom_mutator=_mutated)
    with scratch_folder(within=WORK):
        atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET")
    parser.add_argument("--seconds", type=int, default=30, help="for each target")
    parser.add_argument("--in-this-process", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.in_this_process:
        _fuzz(arguments.targets[0], arguments.seconds)
    from tests.fuzz.targets import TARGETS

    if not set(arguments.targets) <= TARGETS.keys():
        parser.error(f"the targets are {', '.join(TARGETS)}")
    failed = False
    for name in arguments.targets or TARGETS:
        command = [sys.executable, "-m", __spec__.name, name, f"--seconds={arguments.seconds}"]
        done = subprocess.run(
            [*command, "--in-this-process"], capture_output=True, errors="replace"
        )
        faults = [file for file in sorted((WORK / "faults" / name).glob("*")) if not file.suffix]
        runs = re.search(r"Done (\d+) runs", done.stderr)
        print(f"{name}: {runs[1]} inputs, {len(faults)} faults" if runs else done.stderr[-3000:])
        print(*(f"  {file}\n" for file in faults), sep="", end="", flush=True)
        failed |= bool(faults or done.returncode)
    sys.exit(failed)


if __name__ == "__main__":
    main()
