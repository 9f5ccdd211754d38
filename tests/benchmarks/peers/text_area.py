"""The least that a Textual editor can be."""

import sys
from pathlib import Path

from textual.app import App
from textual.widgets import TextArea


class Bare(App):
    def compose(self):
        yield TextArea(Path(sys.argv[1]).read_text())


Bare().run()
