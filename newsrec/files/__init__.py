"""Reads users' files into typed frames and writes them back, with no Django and no store."""
