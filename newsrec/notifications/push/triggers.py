"""Turns triggers into notification events, and finds whom each may concern."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from newsrec.base import clock
from newsrec.base.config import policy
from newsrec.base.parts import in_parts
from newsrec.models import Cause, Endorsement, Follow, SocialAccount, StoryFollow, Trigger
from newsrec.notifications.push import queues
from newsrec.notifications.push.candidates import BY_FRIENDS, NotificationEvent
from newsrec.notifications.push.recipients import every_policy
from newsrec.social import accounts
from newsrec.storage import articles, sql
from newsrec_core.time import HOUR

AT_ONCE = 500


def dispatch() -> bool:
    """Fans out the next batch of waiting triggers, and returns False if there were none."""
    triggers = list(Trigger.objects.filter(waiting=True).order_by("pk")[:AT_ONCE])
    since = clock.now() - round(policy().push_window_hours * HOUR)
    alike: dict[tuple[str, int | None, int | None], list[Trigger]] = defaultdict(list)
    for trigger in triggers:
        if trigger.time >= since:
            alike[trigger.kind, trigger.article, trigger.account_id].append(trigger)
    for (kind, article, account), group in alike.items():
        event = NotificationEvent(kind, max(trigger.time for trigger in group), article, account)
        _route(event, {trigger.actor_id for trigger in group}, since)
    if triggers:
        with sql.transacting():
            Trigger.objects.filter(pk__in=[trigger.pk for trigger in triggers]).update(
                waiting=False
            )
    return bool(triggers)


def _route(event: NotificationEvent, actors: Collection[int | None], since: int) -> None:
    if event.kind == Cause.BREAKING:
        last = sql.last_id(SocialAccount)
        queues.to_followers(event, None)
        queues.send("reach_others", 0, True, event, last)
    elif event.kind == Cause.STORY:
        queues.to_readers(event, list(_following_the_story(event)))
    elif event.kind in BY_FRIENDS:
        _to_followers(event, _fewest_to_ask(_recent_actors(event, since), actors))
    else:
        followed = SocialAccount.objects.filter(pk=event.account or 0)
        _to_followers(event, dict(followed.values_list("pk", "followers")))


def _recent_actors(event: NotificationEvent, since: int) -> dict[int, int]:
    """Returns the accounts that did the same within the window, with their follower counts."""
    heard = SocialAccount.objects.filter(followers__gt=0, shares_activity=True)
    if event.kind == Cause.LIKED:
        likes = Endorsement.objects.filter(article=event.article or 0, time__gte=since)
        recent = heard.filter(id__in=likes.values("reader_id"))
    else:
        follows = Trigger.objects.filter(
            kind=Cause.FOLLOWED, account=event.account, time__gte=since
        )
        recent = heard.filter(pk__in=follows.values("actor"))
    return dict(recent.values_list("pk", "followers"))


def _fewest_to_ask(recent: dict[int, int], actors: Collection[int | None]) -> dict[int, int]:
    """Returns accounts whose followers include all who may now have enough friends that agree.

    Those readers follow one of the latest actors. And needing K friends, they also follow one
    outside any K - 1, so a celebrity's like needn't fan out to learn that it has no second.
    """
    by_size = sorted(recent.items(), key=lambda item: (-item[1], item[0]))
    fewest = min(each.push_friends for each in every_policy())
    choices = [dict(by_size[fewest - 1 :])]
    if None not in actors:
        choices.append({number: count for number, count in by_size if number in actors})
    return min(choices, key=lambda each: sum(each.values()))


def _to_followers(event: NotificationEvent, followers: dict[int, int]) -> None:
    small = [number for number, count in followers.items() if count <= queues.QUICK_READERS]
    readers = Follow.objects.values_list("reader", flat=True)
    queues.to_readers(event, set(sql.among(readers, "other", small)))
    for number in sorted(followers.keys() - set(small)):
        queues.to_followers(event, number)


def _following_the_story(event: NotificationEvent) -> Iterator[int]:
    followers = StoryFollow.objects.filter(since__lte=event.time).values_list(
        "reader_id", flat=True
    )
    for document in articles.by_number([event.article or 0]):
        for part in in_parts(set(sql.among(followers, "article", articles.other_pieces(document)))):
            with sql.writing():
                numbers = accounts.enrol(part)
            yield from numbers.values()
