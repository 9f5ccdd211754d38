"""Answers an author's questions about an Angband vault."""
