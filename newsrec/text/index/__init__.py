"""Weighs the terms of articles, and finds the nearest ones."""
