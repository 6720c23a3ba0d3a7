"""The app's views. Each checks its input, calls an action or reads a list, and renders."""
