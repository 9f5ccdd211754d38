"""The layout whose walls are laid by crawlers."""

from delvewright.dungeon.layouts.crawlers import constants  # noqa: F401
