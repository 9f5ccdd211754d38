"""Runs a batch of tasks, on this machine or on a cluster."""
