"""Headline tests: which variant a reader gets, what each has earned, and when a test ends."""
