from delvewright.dungeon.sheet.size_limits import parse_size as parse_size  # TEMPORARY
