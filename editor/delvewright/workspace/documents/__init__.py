"""The open files: their text, their unsaved changes and their undo history."""
