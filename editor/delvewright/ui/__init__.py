"""The screen. Only this package and the command line know Textual or Rich."""
