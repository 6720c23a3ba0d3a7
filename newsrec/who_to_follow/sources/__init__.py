"""Ways of finding accounts that a reader may want to follow, one a file."""
