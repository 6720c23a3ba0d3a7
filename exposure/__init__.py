"""The records of what a reader was served, saw and read."""
