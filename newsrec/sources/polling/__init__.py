"""Keeps the list of sources, and polls them: feeds, sitemaps and sites."""
