"""The errors for a source that gave no articles. Each message reads on from the source's URL."""

from newsrec.base.errors import UserError


class FeedError(UserError):
    pass


class FetchError(FeedError):
    """The error for a request that got no whole response within the limits."""


class StatusError(FeedError):
    def __init__(self, status: int, retry_after: str | None) -> None:
        super().__init__(f"answered with status {status}")
        self.status = status
        self.retry_after = retry_after

    @property
    def is_transient(self) -> bool:
        return self.status in (408, 429) or self.status >= 500


class NotNewsError(FeedError):
    """The error for an ordinary sitemap, which an index may list beside its news sitemaps."""
