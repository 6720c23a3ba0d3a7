"""The JSON API under /api/v1. Views validate, then call a capability."""
