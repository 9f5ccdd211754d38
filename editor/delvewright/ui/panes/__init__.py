"""The app's panes. Each has a folder of its own."""
