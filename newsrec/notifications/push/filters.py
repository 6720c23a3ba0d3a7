"""The last filters on a notification: before the budget, before delivery, and in the inbox."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from newsrec import engine
from newsrec.models import Cause, Endorsement, Follow
from newsrec.notifications.push.candidates import BY_FRIENDS, NAMED, NotificationCandidate
from newsrec.notifications.push.recipients import Recipient, site_policy
from newsrec.pages import readers
from newsrec.social import accounts, ties
from newsrec.storage import articles
from newsrec.storage.log import likes
from newsrec_core.article import Article
from newsrec_core.policy import Policy
from newsrec_core.query import Query
from newsrec_core.reader import Reader
from newsrec_core.rule import ListName, Rule

# The surface and the list whose exclusions hold for notifications.
SURFACE = "push"
LIST: ListName = "recommended"

Recipients = Mapping[int, Recipient]


def showable(
    candidates: Sequence[NotificationCandidate], recipients: Recipients, now: int
) -> list[NotificationCandidate]:
    """Drops the candidates that a reader may not see, and the friends they may not hear of."""
    allowed = {
        (reader, article.number)
        for article, numbers in _by_article(candidates)
        if not why_not_news(article, now)
        for reader in _open_to(article, {number: recipients[number] for number in numbers}, now)
    }
    known = _with_known_accounts(candidates)
    return [each for each in known if not each.article or (each.reader, each.article) in allowed]


def sendable(
    candidates: Sequence[NotificationCandidate], recipients: Recipients, now: int
) -> list[NotificationCandidate]:
    """Returns the showable candidates that are still news, to readers who want to be told."""
    willing = [c for c in candidates if c.reader in recipients and recipients[c.reader].willing]
    shown = list(_with_current_friends(showable(willing, recipients, now)))
    known = {*_already_read(shown, recipients), *_already_followed(shown)}
    return [
        each
        for each in shown
        if each not in known
        and (
            each.kind not in BY_FRIENDS
            or len(each.context) >= min(recipients[each.reader].policy.push_friends, NAMED)
        )
    ]


def why_not_news(article: Article, now: int) -> str | None:
    """Returns why nobody is notified of an article, whatever the rules, or None if some may be."""
    if article.is_sponsored:
        return "A sponsored article makes no notification."
    return None if article.stands_at(now) else "It is scheduled, expired, retracted or withdrawn."


def exclusions_of(article: Article, policy: Policy) -> Policy:
    """Returns the site's policy, with no rules but those that exclude the article for anyone."""
    everywhere = (rule.on_pages_of(()) for rule in policy.rules)
    exclusions = tuple(r for r in everywhere if r.action == "exclude" and r.is_about(article))
    return replace(policy, rules=exclusions)


def excluding(reader: Reader, exclusions: Policy, now: int) -> tuple[Rule, ...]:
    """Returns those of the exclusions that hold for this reader's notifications."""
    return engine.in_force(Query(reader, now, surface=SURFACE), exclusions, LIST)


def _by_article(candidates: Sequence[NotificationCandidate]) -> Iterator[tuple[Article, set[int]]]:
    """Yields each of the candidates' articles that has arrived, with the readers it is for."""
    theirs = defaultdict(set)
    for candidate in candidates:
        if candidate.article:
            theirs[candidate.article].add(candidate.reader)
    for article in map(articles.facts, articles.by_number(theirs)):
        yield article, theirs[article.number]


def _open_to(article: Article, recipients: Recipients, now: int) -> Iterator[int]:
    """Yields the readers whom neither their own choice nor an exclusion keeps from the article."""
    ids, exclusions = (
        [each.id for each in recipients.values()],
        exclusions_of(article, site_policy()),
    )
    labels = {*article.labels(), *((facet, name.casefold()) for facet, name in article.bylines)}
    choices = readers.choices_of(ids)
    known = readers.for_scopes(ids, [rule.scope for rule in exclusions.rules])
    for number, (id, *_) in recipients.items():
        off = any(c.level == "off" and (c.facet, c.value) in labels for c in choices.get(id, ()))
        if not off and not (exclusions.rules and excluding(known[id], exclusions, now)):
            yield number


def _with_known_accounts(
    candidates: Sequence[NotificationCandidate],
) -> Iterator[NotificationCandidate]:
    named = {number for c in candidates for number in (c.account, *c.context) if number}
    known = accounts.by_number(named)
    hidden = ties.hidden({each.reader for each in candidates}, named)
    for candidate in candidates:
        context = tuple(
            number
            for number in candidate.context
            if number in known
            and (candidate.reader, number) not in hidden
            and (known[number].shares_activity or candidate.kind not in BY_FRIENDS)
        )
        about = candidate.account
        if about and (about not in known or (candidate.reader, about) in hidden):
            continue
        if context or not candidate.context:
            yield candidate._replace(context=context)


def _with_current_friends(
    candidates: Sequence[NotificationCandidate],
) -> Iterator[NotificationCandidate]:
    """Drops from each candidate the friends who were unfollowed, or undid their like or follow."""
    theirs = [each for each in candidates if each.kind in BY_FRIENDS]
    friends = {number for each in theirs for number in each.context}
    ids = {number: account.id for number, account in accounts.by_number(friends).items()}
    liked = Endorsement.objects.filter(
        reader_id__in=ids.values(), article__in={each.article or 0 for each in theirs}
    )
    likes = set(liked.values_list("reader_id", "article"))
    follows = {
        *_follows({each.reader for each in theirs}, friends),
        *_follows(friends, {each.account for each in theirs if each.account}),
    }
    for candidate in candidates:
        if candidate.kind in BY_FRIENDS:
            context = (
                friend
                for friend in candidate.context
                if (candidate.reader, friend) in follows
                and (
                    (friend, candidate.account) in follows
                    or (ids.get(friend), candidate.article) in likes
                )
            )
            candidate = candidate._replace(context=tuple(context))
        yield candidate


def _follows(readers: set[int], others: set[int]) -> set[tuple[int, int | None]]:
    made = Follow.objects.filter(reader__in=readers, other__in=others)
    return set(made.values_list("reader", "other"))


def _already_read(
    candidates: Sequence[NotificationCandidate], recipients: Recipients
) -> Iterator[NotificationCandidate]:
    """Returns the candidates whose reader has read the article, or a copy of it."""
    read: set[tuple[str, int | None]] = set()
    for article, numbers in _by_article(candidates):
        copies = [each.number for each in articles.with_copies([article.id])]
        ids = likes.who_know(copies, [recipients[number].id for number in numbers])
        read.update((id, article.number) for id in ids)
    return (each for each in candidates if (recipients[each.reader].id, each.article) in read)


def _already_followed(
    candidates: Sequence[NotificationCandidate],
) -> Iterator[NotificationCandidate]:
    """Returns the candidates about an account that their reader follows, or is."""
    about = [each for each in candidates if each.kind == Cause.FOLLOWED]
    followed = _follows({each.reader for each in about}, {each.account or 0 for each in about})
    return (c for c in about if c.reader == c.account or (c.reader, c.account) in followed)
