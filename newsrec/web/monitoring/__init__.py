"""A site's logs and metrics."""
