"""Brings articles in from feeds and news sitemaps, once or by polling."""
