# TEMPORARY
from delvewright.vault.tiles import Kind as Kind
from delvewright.vault.tiles import Meaning as Meaning
from delvewright.vault.tiles import meaning_of as meaning_of
