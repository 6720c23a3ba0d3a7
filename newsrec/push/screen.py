"""The checks that come last: before the budget, before each delivery, and as an inbox is read."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from newsrec import engine
from newsrec.live import readers
from newsrec.models import Cause, Endorsement, Follow
from newsrec.push.offers import BY_FRIENDS, NAMED, Offer
from newsrec.push.recipients import Recipient, site_policy
from newsrec.social import accounts, ties
from newsrec.storage import articles
from newsrec.storage.log import likes
from newsrec_core.article import Article
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader

SURFACE = "push"  # for editors' rules

Recipients = Mapping[int, Recipient]


def showable(offers: Sequence[Offer], recipients: Recipients, now: int) -> list[Offer]:
    """Without what a reader may not see, and without the friends whom they may not hear of."""
    allowed = {
        (reader, article.number)
        for article, numbers in _by_article(offers)
        if article.stands_at(now)
        for reader in _open_to(article, {number: recipients[number] for number in numbers}, now)
    }
    known = _with_known_accounts(offers)
    return [each for each in known if not each.article or (each.reader, each.article) in allowed]


def sendable(offers: Sequence[Offer], recipients: Recipients, now: int) -> list[Offer]:
    """Of those, what is still news to a reader who wants to be told."""
    willing = [o for o in offers if o.reader in recipients and recipients[o.reader].willing]
    shown = list(_with_standing_deeds(showable(willing, recipients, now)))
    known = {*_already_read(shown, recipients), *_already_followed(shown)}
    return [
        offer
        for offer in shown
        if offer not in known
        and (
            offer.kind not in BY_FRIENDS
            or len(offer.context) >= min(recipients[offer.reader].policy.push_friends, NAMED)
        )
    ]


def _by_article(offers: Sequence[Offer]) -> Iterator[tuple[Article, set[int]]]:
    """Each that has arrived, with the readers that it is offered to."""
    theirs = defaultdict(set)
    for offer in offers:
        if offer.article:
            theirs[offer.article].add(offer.reader)
    for article in map(articles.facts, articles.by_number(theirs) if theirs else ()):
        yield article, theirs[article.number]


def _open_to(article: Article, recipients: Recipients, now: int) -> Iterator[int]:
    """Those whom neither their own choice nor an editor's exclusion keeps from it."""
    ids, policy = [each.id for each in recipients.values()], site_policy()
    labels = {*article.labels(), *((facet, name.casefold()) for facet, name in article.bylines)}
    exclusions = tuple(r for r in policy.rules if r.action == "exclude" and r.is_about(article))
    policy = replace(policy, rules=exclusions)
    choices, profiles = readers.choices_of(ids), readers.profiles_of(ids) if exclusions else {}

    def is_excluded(id: str) -> bool:
        query = Query(Reader(id, profiles.get(id, Profile())), now, surface=SURFACE)
        return bool(engine.in_force(query, policy, "recommended"))

    for number, (id, *_) in recipients.items():
        off = any(c.level == "off" and (c.facet, c.value) in labels for c in choices.get(id, ()))
        if not off and not (exclusions and is_excluded(id)):
            yield number


def _with_known_accounts(offers: Sequence[Offer]) -> Iterator[Offer]:
    named = {number for o in offers for number in (o.account, *o.context) if number}
    known = accounts.by_number(named)
    hidden = ties.hidden({offer.reader for offer in offers}, named)
    for offer in offers:
        context = tuple(
            number
            for number in offer.context
            if number in known
            and (offer.reader, number) not in hidden
            and (known[number].shares_activity or offer.kind not in BY_FRIENDS)
        )
        about = offer.account
        if about and (about not in known or (offer.reader, about) in hidden):
            continue
        if context or not offer.context:
            yield offer._replace(context=context)


def _with_standing_deeds(offers: Sequence[Offer]) -> Iterator[Offer]:
    """While an offer waited, a friend may have taken their like back, or ceased to be one."""
    theirs = [offer for offer in offers if offer.kind in BY_FRIENDS]
    friends = {number for offer in theirs for number in offer.context}
    ids = {number: account.id for number, account in accounts.by_number(friends).items()}
    liked = Endorsement.objects.filter(
        reader_id__in=ids.values(), article__in={offer.article or 0 for offer in theirs}
    )
    likes = set(liked.values_list("reader_id", "article"))
    follows = {
        *_follows({offer.reader for offer in theirs}, friends),
        *_follows(friends, {offer.account for offer in theirs if offer.account}),
    }
    for offer in offers:
        if offer.kind in BY_FRIENDS:
            context = (
                friend
                for friend in offer.context
                if (offer.reader, friend) in follows
                and (
                    (friend, offer.account) in follows or (ids.get(friend), offer.article) in likes
                )
            )
            offer = offer._replace(context=tuple(context))
        yield offer


def _follows(readers: set[int], others: set[int]) -> set[tuple[int, int | None]]:
    made = Follow.objects.filter(reader__in=readers, other__in=others)
    return set(made.values_list("reader", "other"))


def _already_read(offers: Sequence[Offer], recipients: Recipients) -> Iterator[Offer]:
    """The article or a copy of it."""
    read: set[tuple[str, int | None]] = set()
    for article, numbers in _by_article(offers):
        copies = [each.number for each in articles.with_copies([article.id])]
        ids = likes.who_know(copies, [recipients[number].id for number in numbers])
        read.update((id, article.number) for id in ids)
    return (offer for offer in offers if (recipients[offer.reader].id, offer.article) in read)


def _already_followed(offers: Sequence[Offer]) -> Iterator[Offer]:
    """Or the reader themselves."""
    about = [offer for offer in offers if offer.kind == Cause.FOLLOWED]
    followed = _follows({offer.reader for offer in about}, {offer.account or 0 for offer in about})
    return (o for o in about if o.reader == o.account or (o.reader, o.account) in followed)
