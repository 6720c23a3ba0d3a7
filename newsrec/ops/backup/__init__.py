"""Backups: all that can't be rebuilt, in one file that any later version restores."""
