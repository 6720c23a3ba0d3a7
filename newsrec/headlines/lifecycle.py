"""Starts and ends headline tests, with an entry in the audit trail for each step."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from django.db import IntegrityError
from django.db.models import F, QuerySet

from newsrec.articles import editions
from newsrec.articles.cards import basis_of
from newsrec.articles.fields import ARTICLES
from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.files.columns import Column
from newsrec.headlines.decisions import even
from newsrec.headlines.estimates import MOST_VARIANTS
from newsrec.headlines.running import headline_of
from newsrec.journal import entries as journal
from newsrec.models import HeadlineCount, HeadlineTest
from newsrec.storage import articles, sql
from newsrec.storage.log.stretches import end_of_log
from newsrec.storage.mongo import Document
from newsrec_core.time import DAY, NEVER

LONGEST = 3 * DAY
COLUMNS = (Column("name", "text", max_length=50), ARTICLES["title"], ARTICLES["image_url"])

Ending = HeadlineTest.Ending
Variants = list[dict[str, Any]]


class NotNow(UserError):
    """The article or its test is in no state for this step."""


def tests_of(document: Document) -> QuerySet[HeadlineTest]:
    """Returns the tests of an article and its twins: any that is running, and then the latest."""
    tests = HeadlineTest.objects.filter(
        article__in=[document["number"], *document.get("twins", ())]
    )
    return tests.order_by(F("ended_at").desc(nulls_first=True), "-pk")


def latest(document: Document) -> HeadlineTest | None:
    """Returns an article's running test, or else its last, unless that was removed."""
    test = tests_of(document).first()
    return None if test is None or test.is_removed else test


def named(given: Sequence[Mapping[str, Any]]) -> Variants:
    """Returns variants as they are stored, with a letter for a missing name. They must differ."""
    if not 2 <= len(given) <= MOST_VARIANTS:
        raise UserError(f"A test takes from 2 to {MOST_VARIANTS} variants.")
    variants = [{column.name: each.get(column.name) for column in COLUMNS} for each in given]
    for at, variant in enumerate(variants):
        taken = {each["name"] for each in variants}
        variant["name"] = variant["name"] or min(set(ascii_uppercase[at:]) - taken)
    if len({each["name"] for each in variants}) < len(variants):
        raise UserError("Two variants have the same name.")
    if len({(each["title"], each["image_url"]) for each in variants}) < len(variants):
        raise UserError("Two variants have the same headline and the same picture.")
    return variants


def start(
    actor: Actor, document: Document, variants: Variants, *, again: bool = False
) -> tuple[HeadlineTest, bool]:
    """Starts a test in place of any earlier one, and returns it and whether it is new.

    If the latest has the same variants it stands, or with `again`, only if it is still running.
    """
    editions.require_own(actor.editions, document)
    earlier = latest(document)
    if earlier and earlier.variants == variants and (earlier.ended_at is None or not again):
        return earlier, False
    if is_off_the_lists(document) or document.get("expires_at", NEVER) <= clock.now():
        raise NotNow("This article is withdrawn, retracted or expired, so no list shows it.")
    mark = end_of_log()
    try:
        with sql.transacting():
            if earlier:
                end(actor, earlier, document, Ending.REPLACED)
                _note(document)
            test = HeadlineTest.objects.create(
                article=document["number"],
                variants=variants,
                baseline=_baseline(variants, document),
                basis=basis_of(document),
                shares=even(len(variants)).tolist(),
                started_at=clock.now(),
            )
            HeadlineCount.objects.create(test=test, **mark._asdict())
            _audit(actor, "started a headline test of", document, {"variants": _listed(variants)})
            _set_winner(document, None)
    except IntegrityError:  # another request has just started one
        return start(actor, document, variants, again=again)
    return test, True


def stop(actor: Actor, test: HeadlineTest, document: Document) -> None:
    """Ends a test with no winner. A second press changes nothing."""
    editions.require_own(actor.editions, document)
    if end(actor, test, document, Ending.STOPPED):
        _note(document, test)
    elif test.ending != Ending.STOPPED:
        raise NotNow("This test had already ended.")


def pick(actor: Actor, test: HeadlineTest, document: Document, name: str) -> None:
    """Ends a test with the winner that an editor names. A second press changes nothing."""
    editions.require_own(actor.editions, document)
    if name not in test.names:
        raise UserError(f"The variants are {', '.join(test.names)}.")
    if test.ended_at is None and not is_current(test, document):
        raise NotNow("The article's headline or correction has changed, which ends the test.")
    winner = test.names.index(name)
    if end(actor, test, document, Ending.PICKED, winner):
        _note(document, test)
    elif test.winner != winner:
        raise NotNow("This test had already ended.")


def remove(actor: Actor, document: Document) -> bool:
    """Gives cards the article's own headline back. Returns False if there was nothing to undo."""
    editions.require_own(actor.editions, document)
    if (test := latest(document)) is None and "headline" not in document:
        return False
    with sql.transacting():
        if not (test and end(actor, test, document, Ending.STOPPED)):
            _audit(actor, "removed the headline test of", document, {})
        tests_of(document).exclude(ended_at=None).update(is_removed=True)
        _note(document)
        _set_winner(document, None)
    return True


def end(
    actor: Actor, test: HeadlineTest, document: Document, ending: Ending, winner: int | None = None
) -> bool:
    """Ends a test, and gives cards its winner. Returns False if it had ended already."""
    with sql.transacting():
        running = HeadlineTest.objects.filter(pk=test.pk, ended_at=None)
        if was_running := running.update(ended_at=clock.now(), ending=ending, winner=winner):
            won = None if winner is None else test.variants[winner]["title"]
            told = {"ending": ending.label, "winner": won}
            _audit(actor, "ended the headline test of", document, told)
            if winner is not None:
                _set_winner(document, headline_of(test, winner)._asdict() | {"basis": test.basis})
    test.refresh_from_db()
    return bool(was_running)


def deadline(test: HeadlineTest, document: Document) -> int:
    """Returns when a test ends at the latest. A scheduled article's time runs from publication."""
    start: int = max(test.started_at, document["published_at"])
    return min(start + LONGEST, int(document.get("expires_at", NEVER)))


def is_off_the_lists(document: Document) -> bool:
    return "withdrawn_at" in document or "retraction" in document


def is_current(test: HeadlineTest, document: Document) -> bool:
    """Returns whether the article's headline and notices are those that the test began with."""
    return test.basis == basis_of(document)


def _baseline(variants: Variants, document: Document) -> int:
    """Returns the variant that is the article's own headline and picture, or else the first."""
    own = [
        each["title"] == document["title"]
        and each["image_url"] in (None, document.get("image_url"))
        for each in variants
    ]
    return own.index(True) if any(own) else 0


def _set_winner(document: Document, headline: Document | None) -> None:
    articles.derive({document["number"]: {"headline": headline}})


def _note(document: Document, ended: HeadlineTest | None = None) -> None:
    """Notes that an editor ended this test, or else took all the earlier ones off the cards."""
    names = ("started_at", "ending", "winner") if ended else ()
    details = {name: getattr(ended, name) for name in names}
    journal.add(journal.entry(journal.Kind.HEADLINES, document["_id"], details))


def _listed(variants: Variants) -> list[str]:
    return [" · ".join(filter(None, each.values())) for each in variants]


def _audit(actor: Actor, verb: str, document: Document, after: Document) -> None:
    actor.did(verb, Kind.ARTICLE, document["_id"], after=after)
