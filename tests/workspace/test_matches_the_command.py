"""After any edits, deletions and outside changes, the app's floor is the command's."""

import json
import os
import re
import tempfile
from contextlib import redirect_stdout, suppress
from io import StringIO
from itertools import count
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from delvewright import InputError
from delvewright.cli import main
from delvewright.core import shipped
from delvewright.vault import editing
from delvewright.workspace.workspace import Workspace

PRELUDE = "{{ function decor(e) e.subst('? = .') end }}\n\n"
FILES = {
    "dungeon.toml": "format = 1\nconstants = 'own.constants'\nvaults = ['a.des', 'b.des', 'more']\n"
    "bestiary = 'beasts.toml'\n[[floor]]\nsize = [50, 32]\n",
    "own.constants": "vaultsPerFloor = 8\njoinDist = 13\n",
    "other.constants": "vaultsPerFloor = 6\nroomProb = 20\n",
    "beasts.toml": shipped.BESTIARY.read_text(),
}
_times = count(1)


def record(name):
    return f"NAME: {name}\n: decor(_G)\nMAP\nxxxxx\n+?.?+\nx...x\nxxxxx\nENDMAP\n\n"


def change_outside(workspace, path, change):
    """Act as another program. Where there are unsaved edits, the user chooses to reload."""
    text = change(
        path.read_text() if path.exists() else FILES.get(path.name, PRELUDE + record("anew"))
    )
    path.write_text(text)
    os.utime(path, (next(_times),) * 2)  # Two writes in one tick of the clock would look alike.
    document = workspace.files.document_at(path)
    if document and document.is_dirty:
        workspace.reload(document)
    workspace.check_files()


def paint(workspace, folder, n):
    workspace.editor.move_to((1 + n % 3, 1 + n % 2))
    workspace.editor.apply("wl?x."[n % 5])


def go_to_vault(workspace, folder, n):
    refs = [ref for ref in workspace.files.refs if ref.document.path.parent == folder]
    workspace.editor.open(refs[n % len(refs)])


def delete(workspace, folder, n):
    workspace.editor.ref.document.delete(workspace.editor.ref)


def duplicate(workspace, folder, n):
    ref = workspace.editor.ref
    ref.document.insert(*editing.duplicated(ref.document.book, ref.vault.index, f"copy{n}"), ref)


def edit_header(workspace, folder, n):
    vault = workspace.editor.vault
    lines = [vault.lines[0], f"WEIGHT: {n * 5}\n", *vault.lines[1:]]
    workspace.editor.commit(editing.with_lines(vault, lines))


def redefine_helper(workspace, folder, n):
    vault = workspace.editor.vault
    prelude = PRELUDE.replace("= .", f"= {'wl'[n % 2]}")
    workspace.editor.commit(editing.with_lines(vault, [*vault.lines, prelude]))


def undo(workspace, folder, n):
    documents = workspace.files.documents
    documents[n % len(documents)].undo()


def redo(workspace, folder, n):
    documents = workspace.files.documents
    documents[n % len(documents)].redo()


def set_constant(workspace, folder, n):
    name = ("joinDist", "packsPerFloor", "guardLeash")[n % 3]
    workspace.files.constants_document.set_values({name: n})


def set_seed(workspace, folder, n):
    workspace.dungeon.set_seed(n)


def place_pack(workspace, folder, n):
    rooms = workspace.dungeon.level.floor.rooms
    workspace.dungeon.pack_editor.place("Serpent", rooms[n % len(rooms)].middle)


def save(workspace, folder, n):
    workspace.find_missing_files()
    while unsaved := [each for each in workspace.files.unsaved if _can_be_saved(each)]:
        assert unsaved[0].path.is_relative_to(folder)
        workspace.save(unsaved[0], unsaved[0].path)


def _can_be_saved(document):
    """A sheet's own constants have no place once it names a file."""
    return not getattr(document, "is_replaced", False)


def save_vaults_as(workspace, folder, n):
    workspace.save(
        workspace.editor.ref.document, folder / ("", "more")[n % 2] / f"{next(_times)}.des"
    )


def save_constants_as(workspace, folder, n):
    workspace.save(workspace.files.constants_document, folder / f"{next(_times)}.constants")
    workspace.name_constants_in_sheet()


def add_file_outside(workspace, folder, n):
    path = folder / ("more", "more/below")[n % 2] / f"{n}.des"
    path.parent.mkdir(exist_ok=True)
    change_outside(workspace, path, lambda _: PRELUDE + record(f"new{n}"))


def delete_file_outside(workspace, folder, n):
    names = ("a.des", "own.constants", "beasts.toml", "dungeon.toml", "more/c.des")
    (folder / names[n % 5]).unlink(missing_ok=True)
    workspace.check_files()
    workspace.check_files()


def rename_file_outside(workspace, folder, n):
    with suppress(FileNotFoundError):
        (folder / "more/c.des").rename(folder / f"more/{next(_times)}.des")
    workspace.check_files()
    workspace.check_files()


def change_bestiary_outside(workspace, folder, n):
    def with_other_levels(text):
        return re.sub(r"level = \d+", f"level = {n % 3 + 1}", text, count=n + 1)

    change_outside(workspace, folder / "beasts.toml", with_other_levels)


def add_vault_outside(workspace, folder, n):
    added = record(f"added{n}") + "NAME:"
    change_outside(workspace, folder / "a.des", lambda text: text.replace("NAME:", added, 1))


def delete_vault_outside(workspace, folder, n):
    def without_first(text):
        head, first, *others = text.split("NAME:")
        return "NAME:".join([head, *(others or [first])])

    change_outside(workspace, folder / ("a.des", "b.des")[n % 2], without_first)


def change_helper_outside(workspace, folder, n):
    def with_other_glyph(text):
        before, _, after = text.partition("'? = ")
        return f"{before}'? = {'wlx.'[n % 4]}{after[1:]}"

    change_outside(workspace, folder / "a.des", with_other_glyph)


def change_constants_outside(workspace, folder, n):
    change_outside(workspace, folder / "own.constants", lambda text: f"{text}\nroomProb = {n}\n")


def change_sheet_outside(workspace, folder, n):
    constants = ("'own.constants'", "'other.constants'", f"{{ joinDist = {n} }}")[n % 3]
    vaults = ("'a.des'", "'b.des', 'a.des'", "'a.des', 'a.des'", "'more', 'more/c.des'")[n % 4]
    sheet = f"format = 1\nconstants = {constants}\nvaults = [{vaults}]\nbestiary = 'beasts.toml'\n"
    sheet += "[[floor]]\nsize = [50, 32]\n"
    change_outside(workspace, folder / "dungeon.toml", lambda _: sheet)


ACTS = (
    *(paint, go_to_vault, delete, duplicate, edit_header, redefine_helper, undo, redo),
    *(set_constant, set_seed, place_pack, save, add_vault_outside, delete_vault_outside),
    *(change_helper_outside, change_constants_outside, change_sheet_outside),
    *(save_vaults_as, save_constants_as, add_file_outside, delete_file_outside),
    *(rename_file_outside, change_bestiary_outside),
)
STEPS = st.tuples(st.sampled_from(ACTS), st.integers(0, 11), st.booleans())


def generate_command(sheet, seed):
    """Return the floor, or None if the command refuses the files."""
    with redirect_stdout(StringIO()) as printed, suppress(SystemExit):
        main(["generate", str(sheet), "--seed", str(seed), "--json"])
    return json.loads(printed.getvalue() or "null")


@given(steps=st.lists(STEPS, min_size=3, max_size=12))
def test_the_apps_floor_equals_the_commands(steps):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).write_text(text)
        (folder / "a.des").write_text(PRELUDE + record("alpha") + record("beta") + record("gamma"))
        (folder / "b.des").write_text(PRELUDE + record("delta") + record("epsilon"))
        (folder / "more").mkdir()
        (folder / "more/c.des").write_text(PRELUDE + record("zeta"))
        workspace = Workspace([folder / "dungeon.toml"])
        for act, number, lets_it_build in steps:
            with suppress(InputError):
                act(workspace, folder, number)
            if lets_it_build:
                workspace.dungeon.wait()
        if any(document.is_missing for document in workspace.files.documents):
            save(workspace, folder, 0)  # The command can only read what is on disk.
            workspace.check_files()
        workspace.dungeon.wait()
        floor = workspace.dungeon.level.floor
        save(workspace, folder, 0)
        workspace.close()

        expected = generate_command(folder / "dungeon.toml", workspace.dungeon.seed)
        assert bool(workspace.troubles) == (expected is None)
        if expected is None:  # A deleted file was saved under another name.
            return
        assert list(floor.rows) == expected["rows"]
        assert [vault.name for vault in floor.vaults] == [v["name"] for v in expected["vaults"]]
        packs = [(list(pack.members), list(pack.at)) for pack in floor.packs]
        assert packs == [(pack["members"], pack["at"]) for pack in expected["packs"]]
