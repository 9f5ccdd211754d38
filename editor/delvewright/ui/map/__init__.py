"""A floor on the screen, for every pane and screen that shows one."""
