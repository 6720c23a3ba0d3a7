"""A file for each part of the desk."""
