"""Who to follow: sources propose accounts, SQL checks them as of now, and a ranker orders them."""
