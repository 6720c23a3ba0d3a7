"""Jobs: how a capability declares one, and how each is queued, run and recorded."""
