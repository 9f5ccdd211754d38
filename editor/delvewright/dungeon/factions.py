# TEMPORARY
from delvewright.dungeon.bestiary import default_factions as default_factions
from delvewright.dungeon.bestiary import faction_colour as faction_colour
