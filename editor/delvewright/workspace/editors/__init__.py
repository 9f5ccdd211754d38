"""The editing tools for vaults and packs, without a screen."""
