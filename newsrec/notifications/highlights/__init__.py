"""E-mail highlights: at most one mail a day, to readers who asked for it."""
