"""The layout whose walls are laid by crawlers."""
