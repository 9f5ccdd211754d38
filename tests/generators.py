"""Generators such as users write, for tests."""

import sys

FUNCTION = """\
import random


def make(seed, width, height, halls=4, room_count=1, wall="#", wide=False):
    dice = random.Random(seed)
    print("chatter")
    rows = [[wall] * width for _ in range(height)]
    for hall in range(halls):
        left = 1 + hall * 10
        for y in range(1, 8 + dice.randrange(4) + wide):
            rows[y][left : left + 7] = "." * 7
        rows[4][left + 7 : left + 10] = "..."
    return rows
"""
PROGRAM = """\
import json, os, sys

for line in sys.stdin:
    asked = json.loads(line)
    inside = "." * asked["constants"].get("span", 9)
    with open("asked.log", "a") as log:
        print(os.getpid(), json.dumps(asked), file=log)
    print("\\n".join(["#" * (len(inside) + 2), *[f"#{inside}#"] * 4, "#" * (len(inside) + 2)]))
    print(flush=True)
"""
MARKER = """\
open("ran", "w").close()


def make(seed, width, height, span=5):
    return ["#" * (span + 2), *["#" + "." * span + "#"] * 3, "#" * (span + 2)]
"""
PYTHON = f'"{sys.executable}"'
