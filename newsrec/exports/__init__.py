"""Exports for other systems: recommendations, and the site's own data."""
