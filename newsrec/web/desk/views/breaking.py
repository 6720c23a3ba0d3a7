"""The view that previews breaking news, and sends it to every reader."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from newsrec.base import clock
from newsrec.models import Cause, Trigger
from newsrec.notifications.push import breaking as sending
from newsrec.notifications.push.notifications import NoSuchArticle
from newsrec.notifications.push.recipients import every_policy, site_policy
from newsrec.storage import articles
from newsrec.storage.mongo import Document
from newsrec.web.desk import finding
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.editions import is_own, visible, within
from newsrec.web.desk.rights import Right, actor_of, bound_to
from newsrec.web.state import site_cache_of
from newsrec_core.article import Article
from newsrec_core.policy import Policy

LISTED = 20
LOOKED_AT = 200  # of those that were sent, since some may be other editions'
_SENT_BEFORE = "It, or a copy of it, has been sent before, and doesn’t go twice."


class Offer(NamedTuple):
    article: Article
    title: str
    obstacle: str | None
    caveat: str


@page(get=Right.LOOK, post=Right.EDIT, by_edition=True)
def breaking(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _send(request)
    site_cache, now, bound = site_cache_of(request), clock.now(), bound_to(request)
    asked = request.GET.get("article", "").strip()
    triggers = Trigger.objects.filter(kind=Cause.BREAKING).order_by("-time")
    catalogue, sent = site_cache.snapshot.catalogue, triggers.values_list("article", "time")
    times = dict(sent[:LOOKED_AT])
    newest = within(bound, catalogue.everything.as_of(now), catalogue)[:LISTED].tolist()
    found = visible(request, articles.by_number([*newest, *filter(None, times)]))
    documents = {each["number"]: each for each in found}
    unsent = [documents[n] for n in newest if n in documents and n not in times]
    offered = finding.matches(asked, bound)[:LISTED] if asked else unsent
    return show(
        request,
        "breaking",
        "Breaking news",
        asked=asked,
        policy=site_cache.policy,
        offers=list(_offers(request, offered, now)),
        sent=[(documents[n], time) for n, time in times.items() if n in documents][:LISTED],
    )


def _send(request: HttpRequest) -> HttpResponse:
    if (document := finding.find(request.POST.get("article", ""), bound_to(request))) is None:
        raise NoSuchArticle
    if sending.send(actor_of(request), document["_id"]):
        caveat = _caveat(articles.facts(document), site_policy(), clock.now())
        messages.success(request, f"It is on its way. {caveat}".strip())
    else:
        messages.info(request, _SENT_BEFORE)
    return redirect("admin:breaking")


def _offers(request: HttpRequest, documents: list[Document], now: int) -> Iterator[Offer]:
    offered, policies = [articles.facts(each) for each in documents], every_policy()
    sent = sending.sent_before(offered)
    for document, article in zip(documents, offered, strict=True):
        if not is_own(request, document):
            obstacle: str | None = "It isn’t your editions’ alone."
        elif article.number in sent:
            obstacle = _SENT_BEFORE
        else:
            obstacle = sending.obstacle(article, policies, now)
        caveat = "" if obstacle else _caveat(article, policies[0], now)
        yield Offer(article, document["title"], obstacle, caveat)


def _caveat(article: Article, policy: Policy, now: int) -> str:
    names = ", ".join(f"“{rule.name}”" for rule in sending.narrowing(article, policy, now))
    return f"A rule keeps it from some readers: {names}." if names else ""
