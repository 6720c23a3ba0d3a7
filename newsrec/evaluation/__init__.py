"""Measures the ranking on a past, split by time, and writes the report."""
