"""What a site tells those who run it: its logs and its metrics."""
