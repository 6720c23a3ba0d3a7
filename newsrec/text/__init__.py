"""Text analysis: an article's terms, keywords, copies, story and neighbours."""
