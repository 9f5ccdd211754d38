# TEMPORARY
from delvewright.ui.widgets.dialogs import OpenDialog as OpenDialog
