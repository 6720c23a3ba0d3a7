"""The part of the audit trail that a person at the desk may read."""

from django.db.models import QuerySet
from django.http import HttpRequest

from newsrec.articles.editions import may_change, rows_within
from newsrec.audit.entries import Kind
from newsrec.models import AuditEntry, FeedSource, StoredRule
from newsrec.storage.mongo import Document
from newsrec.web.desk.editions import visible_ids
from newsrec.web.desk.rights import bound_to
from newsrec.web.state import site_cache_of

LOOKED_AT = 10_000  # of the latest entries; none names an edition, so each has to be looked at
_ENDINGS = ("deleted", "removed")  # of a rule or a source, whose entry has its last editions


def entries_for(request: HttpRequest, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
    """Returns the entries that the user may read, which are all of them if they aren't bound.

    Otherwise they are those about their editions' articles, rules and sources.
    """
    if not (bound := bound_to(request)):
        return entries
    # A regrouping lists the other articles of the story, whoever's they are.
    latest = entries.filter(kind__in=(Kind.ARTICLE, Kind.RULE, Kind.FEED)).exclude(verb="regrouped")
    columns = (
        "pk",
        "kind",
        "subject",
        "verb",
        "before__editions",
        "before__articles",
        "after__articles",
    )
    found = list(latest.order_by("-pk").values_list(*columns)[:LOOKED_AT])
    arrived = site_cache_of(request).snapshot.catalogue.number_of
    theirs: dict[str, set[str]] = {
        Kind.ARTICLE: set(visible_ids(request, {row[2] for row in found if row[2] in arrived})),
        Kind.RULE: {rule.name for rule in rows_within(bound, StoredRule.objects.all())},
        Kind.FEED: {source.url for source in rows_within(bound, FeedSource.objects.all())},
    }
    readable = [
        pk
        for pk, kind, subject, verb, editions, *named in found
        if subject in theirs[kind] or (verb in _ENDINGS and may_change(bound, editions or ()))
        if all(visible_ids(request, ids) == ids for ids in named if ids)
    ]
    return entries.filter(pk__in=readable)


def history_of(document: Document) -> QuerySet[AuditEntry]:
    """Returns the entries about an article, newest first."""
    ids = [document["_id"], *document.get("former_ids", ())]
    return AuditEntry.objects.filter(kind=Kind.ARTICLE, subject__in=ids).order_by("-id")
