"""Runs the engine over a log, as things stood at each moment."""
