# TEMPORARY
from delvewright.dungeon.layouts.site import Replay as Replay
