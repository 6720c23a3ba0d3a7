"""The way of a request from the web server to Django."""
