"""This project's own format, `*.vault.toml`."""

from delvewright.vault.dialects.common import dialect  # noqa: F401 (registers on import)
