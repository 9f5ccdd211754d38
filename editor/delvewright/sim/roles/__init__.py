"""The roles. Each says where a monster idles and how far it will go, never how it fights."""
