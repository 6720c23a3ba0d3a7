"""Imports of users' files and feeds, from the command line or the desk."""
