"""Articles and reads that come from other systems: feeds, and web analytics."""
