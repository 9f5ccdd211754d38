"""Prints docs/constants.md from the table of constants."""

from delvewright.core.constants.table import CONSTANT_TABLE, Stage, format_value

INTRODUCTION = """\
# Constants

`./dev docs` makes this page from the constants that the built-in layouts, stocking and roles
register. A plug-in's own constants are set in the same ways, and are not listed here.

A constants file has one `name = value` a line, so DungeonMaker's classic six-line file opens as
it is. A name that is left out has its default. `#`, `;` and `//` start comments. Letter case,
spacing and blank lines do not matter. A bad line gets its own message and hides no other line.
The app works on without it, and the commands refuse the file.

```text
minCorrWidth = 3
corrWidth = 4, 3, 2   # generations 0, 1, and 2 or later
leashInFeud = true
```
"""

HEADINGS = {
    "floor": "Of every layout",
    "crawlers": "Of `crawlers`",
    "rooms": "Of `rooms`",
    "caves": "Of `caves`",
    "nature": "Of `caves`, and of `rooms` outdoors",
    "generator": "Of [your own generator](own-generator.md)",
}
EFFECTS = {
    Stage.WALLS: "These decide the layout, and so everything else.",
    Stage.STOCKING: "These decide the packs, and move no wall.",
    Stage.BEHAVIOUR: "These decide what monsters do, and change no floor.",
}


def table_row(constant):
    default = format_value(constant.default)
    return f"| `{constant.name}` | {default} | {constant.range_text} | {constant.meaning} |"


def page():
    lines = [INTRODUCTION]
    for stage, effect in EFFECTS.items():
        lines += [f"## {stage.title()}", "", effect, ""]
        groups = {}
        for constant in CONSTANT_TABLE.values():
            if constant.stage is stage:
                heading = HEADINGS[constant.topic] if stage is Stage.WALLS else ""
                groups.setdefault(heading, []).append(constant)
        for heading, constants in groups.items():
            lines += [f"### {heading}", ""] if heading else []
            lines += ["| Name | Default | Range | Meaning |", "|---|---|---|---|"]
            lines += [*map(table_row, constants), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
