"""Turns the page views of web analytics into reads with dwell times."""
