"""The prefixes of the reader ids given to browsers, so that none can name a publisher's reader."""

APP = "app:"
WIDGET = "widget:"


def is_a_browsers(reader_id: str) -> bool:
    return reader_id.startswith((APP, WIDGET))
