"""The lint rules of Kharne's vaults."""
