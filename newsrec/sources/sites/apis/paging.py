"""Lists an API's posts in pages of a size that its server accepts."""

import math
from http import HTTPStatus

from newsrec.fetcher.errors import FeedError, StatusError
from newsrec.sources.sites.apis.api import Api, Listing, Order

SIZES = (100, 50, 20, 10, 5, 1)


class Pager:
    """An API's list. `total` is the count in its latest answer."""

    def __init__(self, api: Api) -> None:
        self._api = api
        self.size, self.total = SIZES[0], 0

    def pages_for(self, posts: int) -> int:
        return math.ceil(posts / self.size)

    async def first(self, order: Order) -> Listing:
        """Returns the first page, and settles the size of all the others."""
        while True:
            try:
                listing = await self.page(order, 1)
            except FeedError as error:
                is_refused = (
                    isinstance(error, StatusError) and error.status == HTTPStatus.BAD_REQUEST
                )
                if not (is_refused and self.shrink()):
                    raise
            else:
                # A server may cut pages short without a word. It will grant the size that it gave.
                if listing.pages > 1 and 0 < len(listing.stubs) < self.size:
                    self.size = len(listing.stubs)
                return listing

    async def page(self, order: Order, number: int) -> Listing:
        listing = await self._api.listing(order, number, self.size)
        self.total = listing.total
        return listing

    def shrink(self) -> bool:
        """Makes pages smaller, which renumbers them, and says whether that was possible."""
        before, self.size = self.size, next((size for size in SIZES if size < self.size), 1)
        return self.size < before
