"""The state of the app, without a screen. `workspace.Workspace` owns all of it."""
