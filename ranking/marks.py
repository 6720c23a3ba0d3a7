"""The reasons that overrule any other: an article is sponsored, or was updated since its read."""

from newsrec_core.context import Context
from newsrec_core.slate import Pick, Reason

SPONSORED = Reason("sponsored", "Sponsored")
UPDATED = Reason("updated", "Updated since you read it")
MARKS = (SPONSORED, UPDATED)


def marked(context: Context, picks: tuple[Pick, ...]) -> tuple[Pick, ...]:
    if not context.catalogue.has_sponsored and not len(context.updated):
        return picks
    marks = dict.fromkeys(context.updated.tolist(), UPDATED)
    marks |= {
        pick.article: SPONSORED for pick in picks if context.catalogue.sponsored[pick.article]
    }
    return tuple(pick._replace(reason=marks.get(pick.article, pick.reason)) for pick in picks)
