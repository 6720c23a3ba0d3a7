"""The demo: an invented newsroom, and simulated readers to read it."""
