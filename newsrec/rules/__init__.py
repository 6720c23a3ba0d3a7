"""Editors' rules around the engine: their conflicts, their preview, their pacing, and "why"."""
