"""The crowd weight: how much an event counts for readers other than its own."""
