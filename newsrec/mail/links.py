"""Absolute links, for what is read away from the site."""

from django.urls import get_script_prefix, reverse

from newsrec.base.config import config


def link_to(name: str, *arguments: object) -> str:
    """Returns a route's absolute URL. In a worker, Django may not know the site's path."""
    return config().address + reverse(name, args=arguments).removeprefix(get_script_prefix())
