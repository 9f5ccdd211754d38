"""Angband and its variants: a header of fields, then a line for each row."""

from delvewright.vault.dialects.angband import (  # noqa: F401 (registers on import)
    angband4,
    frog,
    hengband_json,
    nxd,
)
