"""Fuzzes the data files of the user's own game."""

from pathlib import Path
from tempfile import TemporaryDirectory

from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from tests import samples
from tests.fuzz.harness import Target, write_file
from tests.games import hut, make_checkout

_HUT = hut(
    "MONS: fen hound leader band, bog sentry ; boat hook ego:keen\nFTILE: . = floor_mud",
    *("@.1.x", "..2.x"),
    depth="DEPTH: D, Fen:2-$",
)
_ANGBAND_FILES = {
    "lib/gamedata/dungeon_profile.txt": "name:classic\nroom:room template:1:11:33\n",
    "lib/gamedata/monster_base.txt": "name:vole\nglyph:v\n",
    "lib/gamedata/monster.txt": "name:bank vole\nbase:vole\nglyph:q\n",
    "lib/gamedata/object_base.txt": "name:kettle:Kettle~\n",
    "lib/gamedata/constants.txt": "world:max-depth:128\n",
    "src/list-rooms.h": 'ROOM("Lesser vault", 22, 33, lesser_vault)\n',
}


def _in_game(folder, data, vault_name, vault_text):
    """Check and roll a vault, while the game's file that the first line names holds the rest."""
    name, _, content = data.partition(b"\n")
    files = {path.relative_to(folder).as_posix().encode(): path for path in folder.rglob("*.*")}
    if name not in files:
        return
    whole = files[name].read_bytes()
    files[name].write_bytes(content)
    try:
        book = read_book(vault_text.encode(), folder / vault_name)
        check_book(book, rolls=2)
        assert book.vaults[0].roll(1, book).rows
    finally:
        files[name].write_bytes(whole)


def crawl_game(data):
    source = Path("game/crawl-ref/source")
    if not source.exists():
        make_checkout(Path("game"))
    _in_game(source, data, "dat/des/hut.des", _HUT)


def angband_game(data):
    folder = Path("angband")
    for name, text in _ANGBAND_FILES.items():
        write_file(folder / name, text.encode())
    vault = samples.angband("%%%%", "%vq%", "%%%%", header="type:Lesser vault\nmax-depth:0")
    _in_game(folder, data, "lib/gamedata/vault.txt", vault)
    template = samples.angband("%%%", "%.%", "%%%", header="type:1\nrating:1\ndoors:1\ntval:kettle")
    _in_game(folder, data, "lib/gamedata/room_template.txt", template)


def _named(files):
    return [f"{name}\n{text}".encode() for name, text in files.items()]


def _checkout_files():
    with TemporaryDirectory() as folder:
        source = make_checkout(Path(folder))
        paths = sorted(source.rglob("*.*"))
        return {path.relative_to(source).as_posix(): path.read_text() for path in paths}


TARGETS = {
    "crawl-game": Target(crawl_game, _named(_checkout_files())),
    "angband-game": Target(angband_game, _named(_ANGBAND_FILES)),
}
