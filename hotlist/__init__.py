"""Hot values, trends, and the article that is surging."""
