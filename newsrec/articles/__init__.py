"""The parts of an article, whatever its source: its card, corrections, URL and plain text."""
