"""The floor as a plan, beside the constants that shape it."""
