"""What the accounts that the reader follows make of each article."""

from newsrec_core.arrays import Floats, Numbers
from newsrec_core.circle import NO_CIRCLE
from newsrec_core.context import Context

SUBJECT = "The accounts that a reader follows"
NAMES = ("friends", "friends_share", "followed_byline")
_DOUBT = 2  # likes added to the total, so that a lone one isn't taken for all of friends' interest


def fill(context: Context, articles: Numbers, table: Floats) -> None:
    if (circle := context.query.reader.circle) is not NO_CIRCLE:
        total, listed = sum(circle.warmth.values()) + _DOUBT, articles.tolist()
        table[0] = [len(circle.friends.get(article, ())) for article in listed]
        table[1] = [circle.warmth.get(article, 0) / total for article in listed]
        table[2] = context.catalogue.bearing(articles, circle.bylines)
