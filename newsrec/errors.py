"""Failures that are the user's to fix."""


class UserError(Exception):
    """Shown as one message, with no traceback. It names the cause and says what to do."""


class StoreDown(Exception):
    """A store failed, or took longer than could be waited for."""

    def __init__(self, store: str, cause: str) -> None:
        super().__init__(cause)
        self.store = store
