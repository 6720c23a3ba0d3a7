"""Hot values and trends."""
