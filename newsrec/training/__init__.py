"""Trains the ranker on a site's own clicks."""
