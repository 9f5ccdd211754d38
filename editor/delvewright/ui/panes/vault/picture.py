# TEMPORARY
from delvewright.ui.panes.vault.looks import Looks, looks_of
from delvewright.ui.widgets.grid import PictureGrid

__all__ = ["Looks", "PictureGrid", "looks_of"]
