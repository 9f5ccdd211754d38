"""The jobs that take a few questions: each asks them in dialogs, and then calls the workspace."""
