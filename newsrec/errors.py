"""Failures that are the user's to fix."""


class UserError(Exception):
    """Shown as one message, with no traceback. It names the cause and says what to do."""
