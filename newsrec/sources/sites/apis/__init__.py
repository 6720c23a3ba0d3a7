"""Asks a CMS's public API for its posts."""
