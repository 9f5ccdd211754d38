"""Prints docs/constants.md from the table of constants."""

from delvewright.core.constants.table import TABLE, Stage, format_value

INTRODUCTION = """\
# Constants

`./dev docs` makes this page from the table in `editor/delvewright/core/constants.py`.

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

EFFECTS = {
    Stage.WALLS: "These decide the layout, and so everything else.",
    Stage.STOCKING: "These decide the packs, and move no wall.",
    Stage.BEHAVIOUR: "These decide what monsters do, and change no floor.",
}


def page():
    lines = [INTRODUCTION]
    for stage, effect in EFFECTS.items():
        lines += [f"## {stage.title()}", "", effect, ""]
        lines += ["| Name | Default | Range | Meaning |", "|---|---|---|---|"]
        lines += [
            f"| `{each.name}` | {format_value(each.default)} | {each.span} | {each.meaning} |"
            for each in TABLE.values()
            if each.stage is stage
        ]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
