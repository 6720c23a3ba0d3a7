"""Keeps notifications to the languages that their readers read, chose or subscribed in."""

from collections.abc import Collection, Sequence

from newsrec.models import PushSubscription
from newsrec.notifications.push.candidates import NotificationCandidate
from newsrec.notifications.push.filters import Recipients
from newsrec.pages import readers
from newsrec.storage import articles, reader_states, sql
from newsrec_core.event import EventType


def readable(
    candidates: Sequence[NotificationCandidate], recipients: Recipients
) -> list[NotificationCandidate]:
    """Drops the candidates in another of the site's main languages. A reader of none gets all."""
    if not candidates or len(main := articles.main_languages()) < 2:
        return list(candidates)
    written_in = articles.languages_of(each.article for each in candidates if each.article)
    theirs = _stated({each.reader for each in candidates}, recipients)

    def is_theirs(candidate: NotificationCandidate) -> bool:
        language = written_in.get(candidate.article or 0)
        return language not in main or language in theirs[candidate.reader]

    in_doubt = list({each.reader for each in candidates if not is_theirs(each)})
    for number, read in zip(in_doubt, _read_by([recipients[n].id for n in in_doubt]), strict=True):
        theirs[number] |= read
    return [c for c in candidates if is_theirs(c) or main.isdisjoint(theirs[c.reader])]


def _stated(numbers: Collection[int], recipients: Recipients) -> dict[int, set[str]]:
    theirs = {number: set(recipients[number].languages) for number in numbers}
    browsers = PushSubscription.objects.values_list("reader", "asked_in")
    for number, asked_in in sql.among(browsers, "reader", numbers):
        theirs[number].update(asked_in)
    return theirs


def _read_by(reader_ids: Sequence[str]) -> list[set[str]]:
    """Returns the languages of the articles that each of these readers has read."""
    histories = (state.reader.acts for state in readers.made_whole(reader_states.load(reader_ids)))
    reads = [acts["article"][acts["type"] == EventType.READ].tolist() for acts in histories]
    written_in = articles.languages_of(number for each in reads for number in each)
    return [{written_in[number] for number in each if number in written_in} for each in reads]
