"""Features from the readers and bylines that the reader follows."""

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.circle import NO_CIRCLE
from newsrec_core.context import Context

SUBJECT = "The accounts that a reader follows"
NAMES = ("friends", "friends_share", "followed_byline")
_PRIOR_LIKES = 2  # added to the total, so that a lone like isn't all of friends' interest


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if (circle := context.query.reader.circle) is not NO_CIRCLE:
        total, listed = sum(circle.weights.values()) + _PRIOR_LIKES, articles.tolist()
        table[0] = [len(circle.friends.get(article, ())) for article in listed]
        table[1] = [circle.weights.get(article, 0) / total for article in listed]
        table[2] = context.catalogue.has_byline(articles, circle.bylines)
