"""The app's colours, and the filters that fit them to a terminal."""
