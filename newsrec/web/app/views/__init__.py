"""The app's views. Each checks its input, calls a capability, and renders."""
