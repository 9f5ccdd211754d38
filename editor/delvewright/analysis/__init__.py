"""Checks, sweeps and balance runs: the work behind the commands."""
