"""Retention: each night, deletes what has been kept for long enough."""
