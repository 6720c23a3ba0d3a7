"""The JSON API under /api/v1. Views validate, then call an action."""
