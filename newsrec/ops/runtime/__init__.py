"""Runs an installation: its embedded servers, its migrations and its processes."""
