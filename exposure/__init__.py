"""What a reader was served, saw and read."""
