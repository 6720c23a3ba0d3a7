"""The errors for a source that gave no articles. Each message reads on from the source's URL."""

from newsrec.base.errors import UserError


class FeedError(UserError):
    pass


class FetchError(FeedError):
    """The error for a request that got no whole response within the limits."""


class OverLimitError(FetchError):
    """The error for a response that is too large or too slow, where a smaller one might do."""


class StatusError(FeedError):
    def __init__(self, status: int, retry_after: str | None) -> None:
        super().__init__(f"answered with status {status}")
        self.status = status
        self.retry_after = retry_after

    @property
    def is_transient(self) -> bool:
        return self.status in (408, 429) or self.status >= 500


def may_pass(error: FeedError) -> bool:
    """Says whether an error may be an outage, rather than the server's considered answer."""
    return error.is_transient if isinstance(error, StatusError) else isinstance(error, FetchError)


def asks_to_wait(error: FeedError) -> bool:
    return isinstance(error, StatusError) and bool(error.retry_after or error.status == 429)
