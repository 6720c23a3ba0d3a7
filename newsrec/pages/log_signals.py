"""Turns a stretch of the log into signals, and applies its events to their readers' states."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from exposure.funnel_steps import Paywall
from exposure.history import Histories
from exposure.newsletters import is_mail
from exposure.record import LAYOUT, Exposure
from exposure.served import position_of
from exposure.signals import event_signals, serving_signals
from newsrec.base.browser_ids import is_a_browsers
from newsrec.crowd import old_acts
from newsrec.pages import module_places, readers
from newsrec.pages.article_facts import ArticleFacts
from newsrec.storage.log import earlier_weights
from newsrec.storage.log.event_rows import as_events
from newsrec.storage.signal_feed import Delta, LogMark
from newsrec_core.arrays import Numbers, Records
from newsrec_core.event import EventType
from newsrec_core.reader import Reader
from newsrec_core.signal import SIGNAL
from newsrec_core.time import NEVER


def delta_of(
    after: LogMark,
    rows: pl.DataFrame,
    pages: Sequence[tuple[int, Exposure]],
    sponsored: Numbers,
    facts: ArticleFacts,
) -> Delta:
    """Returns the delta of the events and the pages that follow a mark."""
    mark = LogMark(
        rows["sequence"][-1] if len(rows) else after.events,
        pages[-1][0] if pages else after.exposures,
    )
    servings = _of_pages([page for _, page in pages], sponsored)
    return Delta(after, mark, np.concatenate([servings, _of_events(rows, sponsored, facts)]))


def _of_pages(pages: list[Exposure], sponsored: Numbers) -> Records:
    served = [
        (item[0], place, page.time, unsure)
        for page in pages
        if not is_mail(page.request_id)
        for unsure in [page.page == LAYOUT or page.by_token or is_a_browsers(page.reader_id)]
        for place, item in enumerate(page.items, 1)
    ]
    signals = serving_signals(*np.array(served, np.int64).reshape(-1, 4).T)
    signals["weight"][np.isin(signals["article"], sponsored)] = 0
    return signals


def _of_events(rows: pl.DataFrame, sponsored: Numbers, facts: ArticleFacts) -> Records:
    if not len(rows):
        return np.zeros(0, SIGNAL)
    batch = as_events(rows)
    owners, histories = readers.apply_events(rows, batch.readers, sponsored)
    histories = old_acts.restored(histories, rows, batch.readers)
    is_read, known = batch.acts["type"] == EventType.READ, facts.of(batch.acts["article"])
    paywall = _paywall(owners, histories, facts)
    signals = event_signals(batch, histories, sponsored, known["updated"] * is_read, paywall)
    signals["category"] = known["category"] * is_read
    from_page = signals["position"] > 0
    # A read or an impression that doesn't say where it stood is placed by our own record.
    was_served = np.array([len(owner.served) > 0 for owner in owners])[batch.reader]
    unplaced = (signals["family"] <= EventType.READ) & rows["position"].is_null().to_numpy()
    for row in np.flatnonzero(was_served & unplaced):
        signal, served = signals[row], owners[batch.reader[row]].served
        signal["position"] = (
            position_of(served, signal["article"], signal["time"]) or signal["position"]
        )
    if from_page.any():
        places = module_places.of(rows.filter(from_page))["place"].to_numpy()
        signals["position"][from_page] = np.where(places, places, signals["position"][from_page])
    return signals


def _paywall(owners: Sequence[Reader], histories: Histories, facts: ArticleFacts) -> Paywall:
    profiles = (owner.profile for owner in owners)
    lapses = [NEVER if each.subscriber else each.subscriber_as_of or NEVER for each in profiles]
    subscribers = np.array([owner.profile.subscriber for owner in owners])
    for place in histories.reader[histories.acts["type"] == EventType.SUBSCRIBE.value].tolist():
        subscribers[place] = owners[place].is_subscriber  # which is slow to ask of everyone
    return Paywall(facts.are_paywalled, earlier_weights.at, subscribers, np.array(lapses))
