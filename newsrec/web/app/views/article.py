"""An article's page."""

from collections.abc import Hashable
from functools import partial
from http import HTTPStatus

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from newsrec import engine
from newsrec.articles.cards import is_paywalled
from newsrec.articles.corrections import has_page, notices_of
from newsrec.articles.wording import Moment, language_of, marks_of
from newsrec.base import picture_addresses
from newsrec.pages import subscribers
from newsrec.related import related_pages
from newsrec.social.context import engaged
from newsrec.social.wording import names
from newsrec.storage import articles, deadlines
from newsrec.storage.mongo import Document
from newsrec.web.app import people, prose, reports, stories
from newsrec.web.app.decorators import page
from newsrec.web.app.layout import framed
from newsrec.web.app.listing import kept
from newsrec.web.app.refusals import Refusal
from newsrec.web.app.stories import StoryPieces
from newsrec.web.app.teasers import Teaser, teaser
from newsrec.web.app.templatetags.teasers import as_cards
from newsrec.web.app.tickets import Ticket
from newsrec.web.app.visit import SURFACE, AppVisit, skip_on_outage
from newsrec_core.arrays import numbers
from newsrec_core.article import Article
from newsrec_core.event import EventType
from newsrec_core.query import Query
from newsrec_core.slate import Reason
from newsrec_core.time import MINUTE
from ranking.marks import MARKS
from ranking.steering import PIN

PIECES = 6
RELATED = 6
SAME_CATEGORY = Reason("related", "More in {category}")


@page("GET", public=True)
def article(visit: AppVisit, number: int) -> HttpResponse:
    document = _document(visit, number)
    if document["number"] != number:
        return redirect("article", document["number"])
    facts = articles.facts(document)
    at_wall = is_paywalled(document) and not _subscribes(visit)
    shared, own = _text(visit, document, facts, at_wall)
    head = visit.renderer.render("parts/article_head.html", shared, own)
    with skip_on_outage():
        own |= {name: as_cards(group) for name, group in _further_reading(visit, facts).items()}
    if (reader_id := visit.visitor.reader_id) and visit.has_sql:
        with skip_on_outage():
            ticket, done = _ticket(visit, reader_id, number), _reactions(visit, facts)
            may_react = visit.visitor.profiling and "retraction" not in document
            if may_react or any(done.values()):
                shared |= done | {"may_react": may_react}
                own |= {"ticket": ticket.text(reader_id), "csrf_token": visit.csrf_token}
            if may_react:
                own["friends"] = _friends(visit, number)
                _note_read(visit, ticket, at_wall)
    main = visit.renderer.render("article.html", shared | {"visitor": visit.visitor.kind}, own)
    is_partial = bool(visit.refresh) and not visit.has_sql
    return HttpResponse(framed(visit, document["title"], main, head=head, is_partial=is_partial))


def _document(visit: AppVisit, number: int) -> Document:
    """Returns the article from MongoDB and not from memory, so that a correction shows at once."""
    found = deadlines.mongodb(articles.standing_for, number)
    if not found or found["published_at"] > visit.now:
        raise Refusal(HTTPStatus.NOT_FOUND)
    if not has_page(articles.facts(found), "retraction" in found, visit.now):
        raise Refusal(HTTPStatus.GONE)
    return found


def _ticket(visit: AppVisit, reader_id: str, number: int) -> Ticket:
    """Returns a ticket for this read, with the page and position of the link that led here."""
    via = Ticket.read(visit.request.GET.get("via", ""), reader_id)
    if via and via.article == number:
        return via._replace(time=visit.now)
    return Ticket(number, visit.now)


def _note_read(visit: AppVisit, ticket: Ticket, at_wall: bool) -> None:
    if visit.refresh:
        return
    if visit.visitor.is_new:
        visit.deferred.read = ticket
    else:
        reports.opened(visit, ticket, at_wall=at_wall)


def _subscribes(visit: AppVisit) -> bool:
    """Returns whether the publisher says that the visitor pays. The wall stands if SQL is down."""
    if (reader_id := visit.visitor.reader_id) and not visit.visitor.is_new and visit.has_sql:
        with skip_on_outage():
            return subscribers.is_proven(reader_id)
    return False


def _text(
    visit: AppVisit, document: Document, facts: Article, at_wall: bool
) -> tuple[dict[str, Hashable], dict[str, str]]:
    """Returns a `Renderer`'s shared and own values. The body is own, as it is too long to keep."""
    title, body = document["title"], "" if at_wall else document.get("body", "")
    language, paragraphs = language_of(facts, title), prose.paragraphs(body, title)
    is_updated = facts.published_at + MINUTE <= facts.updated_at <= visit.now
    shared: dict[str, Hashable] = {
        **{name: document.get(name) or "" for name in ("title", "summary", "url", "image_alt")},
        "is_retracted": bool(document.get("retraction")),
        "publisher": facts.publisher,
        "category": facts.category.casefold(),
        "category_name": facts.category,
        "bylines": tuple(people.of_byline(byline) for byline in facts.bylines),
        "language": language,
        "marks": tuple(marks_of(facts, visit.now)),
        "published": Moment.of(facts.published_at, visit.now).at,
        "updated": Moment.of(facts.updated_at, visit.now).at if is_updated else None,
        "picture": picture_addresses.for_own_pages(document.get("image_url")),
        "has_text": bool(paragraphs),
        "at_wall": at_wall,
        "notices": tuple((each, Moment.of(each.time, visit.now)) for each in notices_of(document)),
    }
    markup = prose.markup(document.get("body_html", "") if body else "", title, facts.written_in)
    return shared, {
        "body": markup or prose.as_markup(paragraphs, language),
        "own_address": visit.request.build_absolute_uri(reverse("article", args=[facts.number])),
    }


def _reactions(visit: AppVisit, facts: Article) -> dict[str, bool]:
    kinds = {"liked": EventType.LIKE, "saved": EventType.COLLECT, "disliked": EventType.DISLIKE}
    done = {name: facts.number in visit.history.in_effect(kind) for name, kind in kinds.items()}
    return done | {"following": stories.is_followed(visit, facts)}


def _friends(visit: AppVisit, number: int) -> str:
    if not visit.reader.profile.follows:
        return ""
    found = engaged(visit.context(), visit.catalogue.known(numbers([number])))
    return _("Liked or shared by %s") % names([each.account for each in found]) if found else ""


def _further_reading(visit: AppVisit, facts: Article) -> dict[str, list[Teaser]]:
    story = StoryPieces.of(visit, visit.context(), facts)
    new = story.new[:PIECES]
    others = [number for number in story.others if number not in new][:PIECES]
    if not visit.refresh:
        visit.site_cache.unlogged.note("story", SURFACE, new + others)
    return {
        "new": [teaser(visit, number, _("Appeared since you read this story")) for number in new],
        "others": [teaser(visit, number, _("On the same story")) for number in others],
        "related": _related(visit, facts, but=new + others),
    }


def _related(visit: AppVisit, facts: Article, but: list[int]) -> list[Teaser]:
    if visit.refresh:
        return kept(visit, "related") or []
    exclude = frozenset(visit.catalogue.articles[number].id for number in but)
    query = partial(Query, limit=RELATED, device=visit.device, surface=SURFACE, exclude=exclude)
    query = partial(query, asked_in=visit.asked_in)
    visitor = visit.visitor
    found = related_pages.look(facts, visitor.profiled_id, query, visit.site_cache, visitor.is_new)
    request_id, known = _note_served(visit, found), visit.catalogue.articles
    return [
        teaser(
            visit,
            p.article,
            p.reason if p.reason in (PIN, *MARKS) else _relation(facts, known[p.article]),
            request_id,
            position,
            found.cards,
        )
        for position, p in enumerate(found.slate.picks, 1)
    ]


def _note_served(visit: AppVisit, found: related_pages.RelatedPage) -> str:
    """Returns the list's request id, which is empty if it leaves no exposure."""
    has_exposure = visit.visitor.profiled_id and found.slate.picks and not found.degraded
    if has_exposure and not visit.visitor.is_new:
        return related_pages.log_as_served(found, visit.site_cache)
    visit.site_cache.unlogged.note("related", SURFACE, found.slate.articles)
    if not has_exposure:
        return ""
    visit.deferred.related = related_pages.exposure_of(found, visit.site_cache)
    return visit.deferred.related.request_id


def _relation(facts: Article, other: Article) -> Reason | str:
    """Returns why `other` is listed. It claims only what it checks, as the newest fill the list."""
    own = {keyword.casefold() for keyword in facts.keywords}
    if shared := [keyword for keyword in other.keywords if keyword.casefold() in own]:
        return _("Also about %s") % shared[0]
    same = facts.category and other.category.casefold() == facts.category.casefold()
    return SAME_CATEGORY if same else engine.RELATED
