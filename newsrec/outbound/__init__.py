"""Recommendations for other systems."""
