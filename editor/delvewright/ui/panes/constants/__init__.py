"""The constants pane."""
