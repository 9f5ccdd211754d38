# TEMPORARY
from delvewright.ui.widgets.dialogs import Prompter as Prompter
