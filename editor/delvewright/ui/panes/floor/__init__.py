"""The floor pane."""
