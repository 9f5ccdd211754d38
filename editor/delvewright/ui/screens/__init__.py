"""The screens that run many floors or many fights."""
