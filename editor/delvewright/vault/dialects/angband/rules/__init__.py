"""The lint rules of the Angband family."""
