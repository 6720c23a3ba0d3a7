"""Finds articles by the words in them."""
