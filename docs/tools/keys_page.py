"""Prints docs/keys.md from what F1 shows."""

from delvewright.ui.commands import help_sections


def page():
    lines = ["# Keys", "", "`./dev docs` makes this page from what F1 shows.", ""]
    for title, entries in help_sections().items():
        lines += [f"## {title}", "", "| Key | Does |", "|---|---|"]
        lines += [f"| `{key}` | {meaning} |" for key, meaning in entries]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
