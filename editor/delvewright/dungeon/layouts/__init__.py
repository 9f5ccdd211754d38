"""The ways to lay out a floor's walls, and the passes that they share."""
