"""How a monster notices others, and chooses what to do."""
