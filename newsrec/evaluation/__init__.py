"""Measures the ranking on a dataset, split by time, and answers files of queries for `replay`."""
