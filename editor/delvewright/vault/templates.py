"""An empty room in each dialect, to begin a new vault from."""

from delvewright.core.text import split_lines
from delvewright.core.toml import writer as toml_text
from delvewright.vault.convert.targets import Draft, target_named
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.base import Dialect, Facts
from delvewright.vault.dialects.common.dialect import FORMAT, Common
from delvewright.vault.tiles import T

ROOM_TEMPLATE_FIELDS = ("type:1", "rating:1", "rows:{1}", "columns:{0}", "doors:1", "tval:0")
_WIDTH, _HEIGHT = 15, 9


def _room(wall: str, door: str) -> list[list[str]]:
    rows = [
        [wall] * _WIDTH,
        *([wall, *"." * (_WIDTH - 2), wall] for _ in range(_HEIGHT - 2)),
        [wall] * _WIDTH,
    ]
    rows[_HEIGHT // 2][0] = rows[_HEIGHT // 2][-1] = door
    return rows


def new_record(dialect: Dialect, name: str, is_room_template: bool = False) -> list[str]:
    if isinstance(dialect, Common):
        drawing = toml_text.map_assignment(list(map("".join, _room("#", "+"))))
        return split_lines(f"{toml_text.table('[[vault]]', {'name': name})}\n{drawing}\n")
    if is_room_template:
        fields = (field.format(_WIDTH, _HEIGHT) for field in ROOM_TEMPLATE_FIELDS)
        rows = (f"D:{''.join(row)}" for row in _room("%", "%"))
        return [f"{line}\n" for line in (f"name:{name}", *fields, *rows)]
    target = target_named(dialect)
    wall, door = (target.palette.glyph_of(terrain) for terrain in (T.WALL, T.DOOR))
    if isinstance(dialect, AngbandDialect):
        wall = door = target.palette.glyph_of(T.OUTER_WALL)
    elif dialect.name == "kharne":
        wall = target.palette.glyph_of(T.HARD_WALL)
    return split_lines(
        target.write(Draft(name, _room(wall, door), Facts()), []).rstrip("\n") + "\n"
    )


def new_file(dialect: Dialect, name: str, is_room_template: bool = False) -> bytes:
    head = f"format = {FORMAT}\n\n" if isinstance(dialect, Common) else target_named(dialect).head
    return (head + "".join(new_record(dialect, name, is_room_template))).encode("utf-8", "replace")
