"""What an article's text says: its terms, keywords, copies, story and neighbours."""
