"""Measures the ranking on a dataset, split by time, and writes the report."""
