"""Sums the log up as it grows, so that no page of the desk has to scan it."""
