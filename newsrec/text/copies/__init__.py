"""Finds the articles that have the same news in nearly the same words."""
