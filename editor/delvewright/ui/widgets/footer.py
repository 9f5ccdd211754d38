# TEMPORARY
from delvewright.ui.widgets.key_bar import Footer

__all__ = ["Footer"]
