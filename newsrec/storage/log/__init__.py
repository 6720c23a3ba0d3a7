"""The log: every event and exposure, in SQL. Counters and readers' states are rebuilt from it."""
