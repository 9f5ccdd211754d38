"""The party of adventurers: its orders, its paths and what it finds."""
