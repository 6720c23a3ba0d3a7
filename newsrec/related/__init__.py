"""Related articles, by text and by readers."""
