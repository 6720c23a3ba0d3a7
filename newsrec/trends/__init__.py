"""Topics and stories that are being read far more than they usually are."""
