"""Small vault files of our own, one for each dialect."""

import sqlite3
from contextlib import closing

CRAWL = """\
# A comment, and MAP in it.
NAME: plain_cell
MONS: rat, bat
KFEAT: A = altar_zin
SUBST: ? = .x
MAP
xxxxx
x1?Ax
xx@
ENDMAP

NAME: lua_only
{{
  local text = [[
NAME: not_a_vault
]]
}}

NAME: [bold]brackets[/]
MAP
[b].[/]
ENDMAP
"""

ANGBAND = """\
# Ours.
name:Small hoard
type:Lesser vault
rows:3
columns:5
D:%%%%%
D:%.$&%
D:%%%%%
"""

KHARNE = """\
#####
+.3,#
#####
"""

TEMPLATE = """\
name:Two ways
type:1
rating:1
rows:4
columns:7
doors:2
tval:0
D:%%%%%%%
D:%.1.2.%
D:%x(8)x%
D:%%%%%%%
"""

NXD = """\
V:3.0.5

N:1:Round hoard
X:7:5:5:7
D:  %%%\x20\x20
D: %%*%%\x20
D:%%.&.%%
D: %%,%%\x20
D:  %%%\x20\x20
"""

FROG = """\
N:Pond
T:ROOM:NORMAL
W:5:*:2
L:a:DEEP_WATER
L:b:MON(ORC, DEPTH+3 | 50%):OBJ(*)
!:SCRAMBLE(a, b)
M:%%%%%
M:%a.b%
M:%%%%%
"""

COMMON = """\
format = 1

[[vault]]
name = "Well"
tags = ["wet"]
map = '''
##+##
#?.a#
#a.~#
#####
'''

[vault.legend]
"?" = [".", { monster = "Serpent", weight = 3 }]

[[vault.step]]
deal = "a"
shares = [{ count = 1, with = "," }, { with = "." }]
"""

ALL = {
    "cells.des": CRAWL,
    "vault.txt": ANGBAND,
    "nook.txt": KHARNE,
    "rooms.txt": TEMPLATE,
    "old.txt": NXD,
    "frog.txt": FROG,
    "well.vault.toml": COMMON,
}


def crawl(header, *rows):
    return "\n".join(["NAME: test", header, "MAP", *rows, "ENDMAP", ""])


def angband(*rows, header="type:Lesser vault"):
    sizes = f"rows:{len(rows)}", f"columns:{max(map(len, rows))}"
    return "\n".join(["name:Test", header, *sizes, *(f"D:{row}" for row in rows), ""])


def database(*vaults):
    """Return the bytes of a Kharne database, from (name, width, height, rows) for each vault."""
    with closing(sqlite3.connect(":memory:")) as base:
        base.execute("CREATE TABLE VAULT (ID, VAULTNAME, VAULTX, VAULTY, VAULTMAP)")
        for id_, (*fields, rows) in enumerate(vaults, 7):
            drawn = "\r\n".join(f"D:{row}" for row in rows)
            base.execute("INSERT INTO VAULT VALUES (?, ?, ?, ?, ?)", (id_, *fields, drawn))
        base.commit()
        return base.serialize()


GAUNTLET = """
format = 1
[party]
health = 60
orders = "delve"
[[floor]]
map = ["#########", "#<.....>#", "#########"]
[[floor.pack]]
members = ["Line Pikeman", "Line Recruit", "Line Recruit"]
at = [3, 1]
role = "guard"
[constants]
attackEvery = 0.1
"""
"""A party that must pass three guards, in a fight that is soon over."""
