# TEMPORARY
from delvewright.ui.widgets.key_bar import KeyBar
from delvewright.ui.widgets.menu import Item, Menu
from delvewright.ui.widgets.pickers import OpenDialog, Picker

__all__ = ["Item", "KeyBar", "Menu", "OpenDialog", "Picker"]
