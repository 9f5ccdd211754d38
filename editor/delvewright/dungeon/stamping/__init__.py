"""Sets vaults into a generated floor."""
