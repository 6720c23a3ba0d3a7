"""Turns cues into occasions, and finds whom each may concern."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from django.db.models import Max

from newsrec import clock
from newsrec.config import policy
from newsrec.models import Cause, Cue, Endorsement, Follow, SocialAccount, StoryFollow
from newsrec.parts import in_parts
from newsrec.push import lanes
from newsrec.push.offers import BY_FRIENDS, Occasion
from newsrec.push.recipients import every_policy
from newsrec.social import accounts
from newsrec.storage import articles, sql
from newsrec.text.document import STORY_REACH
from newsrec_core.time import HOUR

AT_ONCE = 500


def dispatch() -> bool:
    """The next of those that wait. False if there were none."""
    cues = list(Cue.objects.filter(waiting=True).order_by("pk")[:AT_ONCE])
    since = clock.now() - round(policy().push_window_hours * HOUR)
    alike: dict[tuple[str, int | None, int | None], list[Cue]] = defaultdict(list)
    for cue in cues:
        if cue.time >= since:
            alike[cue.kind, cue.article, cue.account_id].append(cue)
    for (kind, article, account), group in alike.items():
        occasion = Occasion(kind, max(cue.time for cue in group), article, account)
        _address(occasion, {cue.actor_id for cue in group}, since)
    if cues:
        with sql.transacting():
            Cue.objects.filter(pk__in=[cue.pk for cue in cues]).update(waiting=False)
    return bool(cues)


def _address(occasion: Occasion, actors: Collection[int | None], since: int) -> None:
    if occasion.kind == Cause.BREAKING:
        last = SocialAccount.objects.aggregate(last=Max("pk", default=0))["last"]
        lanes.to_followers(occasion, None)
        lanes.send("reach_others", 0, True, occasion, last)
    elif occasion.kind == Cause.STORY:
        lanes.to_readers(occasion, list(_following_the_story(occasion)))
    elif occasion.kind in BY_FRIENDS:
        _to_followers(occasion, _fewest_to_ask(_doers(occasion, since), actors))
    else:
        followed = SocialAccount.objects.filter(pk=occasion.account or 0)
        _to_followers(occasion, dict(followed.values_list("pk", "followers")))


def _doers(occasion: Occasion, since: int) -> dict[int, int]:
    """Who did it within the window, each with how many followers they have."""
    heard = SocialAccount.objects.filter(followers__gt=0, shares_activity=True)
    if occasion.kind == Cause.LIKED:
        likes = Endorsement.objects.filter(article=occasion.article or 0, time__gte=since)
        doers = heard.filter(id__in=likes.values("reader_id"))
    else:
        follows = Cue.objects.filter(kind=Cause.FOLLOWED, account=occasion.account, time__gte=since)
        doers = heard.filter(pk__in=follows.values("actor"))
    return dict(doers.values_list("pk", "followers"))


def _fewest_to_ask(doers: dict[int, int], actors: Collection[int | None]) -> dict[int, int]:
    """Accounts whose followers include everyone who may now have enough friends that agree.

    Those readers follow one of the latest actors. And needing K friends, they also follow one
    outside any K - 1, so a celebrity's like needn't fan out to learn that it has no second.
    """
    by_size = sorted(doers.items(), key=lambda item: (-item[1], item[0]))
    fewest = min(each.push_friends for each in every_policy())
    choices = [dict(by_size[fewest - 1 :])]
    if None not in actors:
        choices.append({number: count for number, count in by_size if number in actors})
    return min(choices, key=lambda each: sum(each.values()))


def _to_followers(occasion: Occasion, followers: dict[int, int]) -> None:
    small = [number for number, count in followers.items() if count <= lanes.QUICK_READERS]
    theirs = (Follow.objects.filter(other__in=part) for part in in_parts(small))
    lanes.to_readers(
        occasion, {n for rows in theirs for n in rows.values_list("reader", flat=True)}
    )
    for number in sorted(followers.keys() - set(small)):
        lanes.to_followers(occasion, number)


def _following_the_story(occasion: Occasion) -> Iterator[int]:
    for article in map(articles.facts, articles.by_number([occasion.article or 0])):
        own = article.copy_of or article.number
        pieces = articles.of_story(article.story, article.published_at - STORY_REACH)
        others = [piece.number for piece in pieces if (piece.copy_of or piece.number) != own]
        follows = StoryFollow.objects.filter(article__in=others, since__lte=occasion.time)
        for part in in_parts(set(follows.values_list("reader_id", flat=True))):
            with sql.writing():
                numbers = accounts.enrol(part)
            yield from numbers.values()
