"""The vault pane."""
