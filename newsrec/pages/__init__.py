"""Serving pages and taking events, with the stream, caches and jobs that keep pages current."""
