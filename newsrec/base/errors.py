"""The errors that are reported without a traceback: a user's mistake, and a store that is down."""


class UserError(Exception):
    """An error for the user to fix, shown as one message that names the cause and the remedy."""


class StoreDown(Exception):
    """A store failed, or took longer than could be waited for."""

    def __init__(self, store: str, cause: str) -> None:
        super().__init__(cause)
        self.store = store
