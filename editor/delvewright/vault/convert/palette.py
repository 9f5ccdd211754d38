# TEMPORARY
from delvewright.vault.convert.draft import Palette as Palette
