"""The template tags of the app's pages and mail."""
