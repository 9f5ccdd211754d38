"""The keys of whatever has the focus. Textual's own mounts a widget for each at every change."""

from functools import partial

from textual.screen import Screen

from delvewright.ui.widgets.menus import Item, KeyBar


class Footer(KeyBar):
    def __init__(self) -> None:
        super().__init__(lambda press: press(), "footer")

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._follow)
        self._follow(self.screen)

    def _follow(self, screen: Screen[object]) -> None:
        app = self.app
        active = (each.binding for each in screen.active_bindings.values())
        shown = [each for each in active if each.show or each.key == app.COMMAND_PALETTE_BINDING]
        firsts = {each.action: each for each in reversed(shown)}
        self.show(
            [
                Item(
                    app.get_key_display(each), each.description, partial(app.simulate_key, each.key)
                )
                for each in shown
                if firsts[each.action] is each
            ]
        )
