"""Filters, features, scores and rerankers."""
