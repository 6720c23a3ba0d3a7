"""Reads the posts of WordPress and Ghost: their exports, and what their APIs answer."""
