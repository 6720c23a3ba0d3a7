"""The whole graph as arrays: what the night computes from it, and how a day is merged in."""
