"""Recalls what the readers whom this one follows have liked or shared."""

from newsrec_core.arrays import Numbers
from newsrec_core.context import Context
from newsrec_core.slate import Reason
from newsrec_core.source import Source


def recall(context: Context) -> Numbers:
    return context.query.reader.circle.liked


FRIENDS = Source(Reason("friends", "Liked by people you follow"), quota=20, recall=recall)
