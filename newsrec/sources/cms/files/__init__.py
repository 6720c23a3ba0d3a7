"""Reads the files that WordPress and Ghost write: exports, and saved answers of their APIs."""
