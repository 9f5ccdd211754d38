# TEMPORARY
from delvewright.ui.widgets.dialogs import Dialog
from delvewright.ui.widgets.labels import Caption, Chip, Pieces, plain, rows_of
from delvewright.ui.widgets.pane import Pane

__all__ = ["Caption", "Chip", "Dialog", "Pane", "Pieces", "plain", "rows_of"]
