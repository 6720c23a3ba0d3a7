"""What is written out for other systems: recommendations, and the site's own data."""
