"""Runs an installation: its home, its stores and its processes."""
