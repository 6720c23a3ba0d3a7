"""Notifications: triggers become candidates, and the best within a budget are delivered."""
