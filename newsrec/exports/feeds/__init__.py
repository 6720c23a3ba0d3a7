"""Each reader's own RSS feed and JSON Feed, for mail providers that fetch at sending time."""
