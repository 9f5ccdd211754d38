"""Small vault files of our own, one for each dialect."""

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

ALL = {"cells.des": CRAWL, "vault.txt": ANGBAND, "nook.txt": KHARNE}
