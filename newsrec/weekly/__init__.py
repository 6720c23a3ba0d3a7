"""The weekly mail: what was read and what recommendations earned, in plain words."""
