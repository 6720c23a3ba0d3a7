"""Brings in a whole site, through its API or its sitemaps, and then follows its changes."""
