# TEMPORARY
from delvewright.ui.widgets.dialogs import Dialog
from delvewright.ui.widgets.labels import Caption, Chip, Pieces, plain, rows_of

__all__ = ["Caption", "Chip", "Dialog", "Pieces", "plain", "rows_of"]
