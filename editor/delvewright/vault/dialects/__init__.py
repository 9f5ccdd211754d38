"""The vault formats. Each game's has a folder of its own."""
