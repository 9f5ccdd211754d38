"""Roles: where a monster stands when idle, and how far it will go. Never how it fights."""
