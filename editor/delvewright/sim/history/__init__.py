"""Going back in time, and saving a moment to play on from."""
