"""Filters, features, scores and rerankers, and how editors' rules steer them."""
