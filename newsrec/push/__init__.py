"""Notifications: cues become offers, a budget lets the best through, a courier delivers."""
