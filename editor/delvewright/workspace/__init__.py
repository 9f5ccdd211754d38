"""Open documents, undo, saving and regeneration: the app without its screen."""
