"""Widgets and dialogs that several panes share."""
