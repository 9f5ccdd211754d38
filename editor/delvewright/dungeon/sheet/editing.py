# TEMPORARY
from delvewright.dungeon.sheet.writer import SheetText as SheetText
