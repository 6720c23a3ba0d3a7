"""Reads articles from their own web pages, and notices when those pages move or go."""
