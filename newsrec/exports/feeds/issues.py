"""Chooses what a reader's feed holds.

A provider fetches a feed several times for one mail. So the first fetch makes an *issue*, which
later fetches get too, for some hours. Only then do its articles count as sent. An issue is stored
as an exposure, whose request id starts with a hash of the options that it was made for.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any, NamedTuple

import orjson
from django.utils.crypto import salted_hmac

from exposure.newsletters import EXPORTED, FETCHED, REQUEST_PREFIX
from exposure.record import Exposure
from newsrec import engine
from newsrec.exports import picks, sent
from newsrec.pages import audience, readers
from newsrec.pages.batch_site import OfflineSite
from newsrec.pages.mail_exposures import mail_exposure
from newsrec.storage.log import exposures
from newsrec_core.arrays import numbers
from newsrec_core.query import Query
from newsrec_core.reader import Profile, Reader
from newsrec_core.time import DAY
from ranking import filters

HOLD_HOURS = 20  # so that a daily mail gets a new issue, though it may go out a little early
MOST_HOLD_HOURS = 7 * 24
MOST_A_DAY = 50  # issues of one reader, so that whoever has an address can't fill the log


@dataclass(frozen=True)
class FeedRequest:
    reader_id: str
    selection: Mapping[str, Any]  # the limit and the filters, as keyword arguments for a `Query`
    hold: int
    peek: bool

    @property
    def id_prefix(self) -> str:
        """The start of the request id of every issue with these options."""
        given = {name: value for name, value in self.selection.items() if value not in _UNSET}
        options = orjson.dumps([given, self.hold], sorted, orjson.OPT_SORT_KEYS)
        return REQUEST_PREFIX + blake2b(options, digest_size=6).hexdigest()


class Issue(NamedTuple):
    articles: list[int]
    languages: tuple[str, ...]  # those that the reader chose
    request_id: str | None = None  # these two are None unless it is recorded
    time: int | None = None


_UNSET: tuple[object, ...] = (None, {}, frozenset())


def current(request: FeedRequest, site: OfflineSite) -> Issue:
    """Returns the issue that is being held for these options, or else makes the next."""
    [reader] = readers.current([request.reader_id], site.policy)
    query = Query(reader, site.time, surface=FETCHED, **request.selection)
    if not audience.admitted([reader.id]):
        return _for_nobody(query, site)
    earlier = sent.to([reader.id], site, at_least=request.hold)[reader.id]
    if held := _held(request, earlier, site.time):
        return _still_showable(held, query, site)
    gone_out = [e for e in earlier if e.surface == EXPORTED or e.time <= site.time - request.hold]
    treatment = site.treatment(reader.id)
    chosen = picks.personal(query, treatment, gone_out)
    is_one_too_many = sum(each.time > site.time - DAY for each in earlier) >= MOST_A_DAY
    if request.peek or is_one_too_many or not chosen:
        return Issue([pick.article for pick in chosen], reader.profile.languages)
    items = site.site_cache.exposure_items(chosen)
    request_id = _next_id(request, earlier, site.time)
    made = mail_exposure(request_id, reader.id, site.time, FETCHED, treatment, items)
    exposures.append([made])
    # Fetches that overlap make the same id, and the log keeps the first.
    kept = _held(request, sent.to([reader.id], site)[reader.id], site.time)
    return _still_showable(kept or made, query, site)


def _held(request: FeedRequest, earlier: list[Exposure], now: int) -> Exposure | None:
    prefix = request.id_prefix
    recent = (each for each in reversed(earlier) if each.time > now - request.hold)
    return next((each for each in recent if each.request_id.startswith(prefix)), None)


def _next_id(request: FeedRequest, earlier: list[Exposure], now: int) -> str:
    prefix = request.id_prefix
    last = [each.request_id for each in earlier if each.request_id.startswith(prefix)][-1:]
    facts = orjson.dumps([request.reader_id, last, now // DAY])
    return prefix + salted_hmac("newsrec feed issue", facts, algorithm="sha256").hexdigest()[:20]


def _still_showable(issue: Exposure, query: Query, site: OfflineSite) -> Issue:
    """Returns a recorded issue, less what has been taken down or turned off since."""
    context = engine.context_for(replace(query, max_age=None), site.snapshot, site.policy)
    joined_to = context.catalogue.joined_to
    articles = numbers(dict.fromkeys(joined_to.get(item[0], item[0]) for item in issue.items))
    allowed = (*filters.BARRED, filters.unrequested)
    kept = filters.keep(context, context.catalogue.known(articles), allowed)
    return Issue(kept.tolist(), query.reader.profile.languages, issue.request_id, issue.time)


def _for_nobody(query: Query, site: OfflineSite) -> Issue:
    """Returns picks that go by no history, but keep to the reader's languages and choices."""
    profile = query.reader.profile
    off = tuple(choice for choice in profile.choices if choice.level == "off")
    nobody = Reader("", Profile(choices=off, languages=profile.languages))
    chosen = picks.personal(replace(query, reader=nobody), site.treatment(None), [])
    return Issue([pick.article for pick in chosen], profile.languages)
