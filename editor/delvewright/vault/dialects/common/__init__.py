"""This project's own format, `*.vault.toml`."""
