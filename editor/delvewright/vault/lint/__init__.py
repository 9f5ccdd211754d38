"""Finds the mistakes in a vault."""
