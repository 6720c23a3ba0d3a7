"""Finds the moments in a dataset at which a reader chose an article, and what came of it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from newsrec.training.replay.dataset import Dataset
from newsrec_core import click_value
from newsrec_core.arrays import Integers, Mask, Records
from newsrec_core.event import CONVERSIONS, FAMILY, WEIGHT_TO_EXCEED, EventType
from newsrec_core.reader import VISIT_GAP
from newsrec_core.time import DAY, SECOND

PAGE_SPAN = 10 * SECOND  # impressions this close to one another were on one page
AFTERMATH = DAY  # how long after a click its dwell time, like or dislike may come
_IS_RESPONSE = ~np.isin(range(len(EventType)), (EventType.IMPRESSION, *CONVERSIONS))  # by type
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Decision:
    """A click or a dislike. If impressions say which page it came from, it is that whole page.

    In a layout the page is what was seen of one module, and a position is a place in that.
    """

    event: int  # its index in the dataset
    time: int  # of the page, or else of the click
    outcomes: dict[int, float]  # each chosen article's click value
    page: Records | None  # the impressions
    in_layout: bool = False


def decision_events(dataset: Dataset) -> Integers:
    """Returns the indexes of the reads and dislikes that were a choice, and count for the crowd.

    A read is sent again as its dwell time grows, so a repeat counts only if a page led to it.
    A browser's never does, or one reader could fill the sample. A return to a live article
    after its update is always a choice.
    """
    signals = dataset.signals
    chose = np.isin(signals["family"], (EventType.READ, EventType.DISLIKE))
    again = (signals["family"] == EventType.READ) & ~signals["from_browser"] & _just_seen(dataset)
    is_new = (signals["change"] > 0) | again | signals["returns"]
    return np.flatnonzero(chose & is_new & (signals["weight"] > WEIGHT_TO_EXCEED))


def _just_seen(dataset: Dataset) -> Mask:
    """Returns for each event whether its reader's last on that article was a recent impression."""
    seen, found = (
        dataset.signals["family"] == EventType.IMPRESSION,
        np.zeros(len(dataset.times), bool),
    )
    if seen.any():
        pairs = dataset.events.reader.astype(np.int64) << 32 | dataset.signals["article"]
        order = pairs.argsort(kind="stable")
        follows = (np.diff(pairs[order]) == 0) & (np.diff(dataset.times[order]) <= VISIT_GAP)
        found[order[1:]] = follows & seen[order[:-1]]
    return found


def sampled(events: Integers, share: float) -> Integers:
    """Returns an even sample of the events, in which no later event affects an earlier one."""
    return events[events * _GOLDEN % 1 < share]


def decisions(dataset: Dataset, events: Integers, until: int) -> list[Decision]:
    """Returns the events' decisions in order of time, each page once, from acts before `until`."""
    found = {}
    for event in events.tolist():
        decision = _decision(dataset, event, until)
        if decision.outcomes:  # a dislike that was taken back has none
            found[dataset.events.reader[event], decision.time, *decision.outcomes] = decision
    return sorted(found.values(), key=lambda decision: decision.time)


def _decision(dataset: Dataset, event: int, until: int) -> Decision:
    time, article = int(dataset.times[event]), int(dataset.signals["article"][event])
    acts = dataset.acts[dataset.events.reader[event]]
    start, end = acts["time"].searchsorted([time - VISIT_GAP, min(until, time + AFTERMATH)])
    acts = acts[start:end]
    modules, module = dataset.modules[acts["sequence"] - 1], dataset.modules[event]
    if not module:
        page = _page(acts[modules == 0], article, time)
    else:
        page = None if dataset.in_other_list[event] else _module(acts[modules == module], dataset)
    if page is not None:
        time = int(page["time"][0])
    offered = [article] if page is None else page["article"].tolist()
    outcomes = dict(_outcomes(acts[acts["time"] >= time], offered))
    return Decision(event, time, outcomes, page, in_layout=bool(module))


def _module(acts: Records, dataset: Dataset) -> Records | None:
    """Returns what was seen of a module, from the acts on it. What was clicked on was seen."""
    if not (acts["type"] == EventType.IMPRESSION.value).any():
        return None
    acts["position"] = dataset.signals["position"][acts["sequence"] - 1]
    return _each_once(acts)


def _page(acts: Records, article: int, time: int) -> Records | None:
    seen = acts[(acts["type"] == EventType.IMPRESSION.value) & (acts["time"] <= time + PAGE_SPAN)]
    its = seen["time"][(seen["article"] == article) & (seen["time"] <= time)]
    if not len(its):
        return None
    return _each_once(seen[np.abs(seen["time"] - its[-1]) <= PAGE_SPAN])


def _each_once(page: Records) -> Records | None:
    """Returns each article's first act, or None if there was nothing to choose between."""
    page = page[np.sort(np.unique(page["article"], return_index=True)[1])]
    return page if len(page) > 1 else None


def _outcomes(acts: Records, offered: list[int]) -> Iterator[tuple[int, float]]:
    acts = acts[_IS_RESPONSE[acts["type"]]]
    for article in sorted(set(offered) & set(acts["article"].tolist())):
        if len(its := _without_undone_dislikes(acts[acts["article"] == article])):
            yield article, _click_value(its)


def _without_undone_dislikes(acts: Records) -> Records:
    """Returns one reader's acts on one article, less their dislikes if the last was taken back."""
    is_stance = FAMILY[acts["type"]] == EventType.DISLIKE.value
    return acts[~is_stance] if EventType.UNDISLIKE in acts["type"][is_stance][-1:] else acts


def _click_value(acts: Records) -> float:
    """Returns the click value of one reader's acts on one article."""
    latest = {kind: place for place, kind in enumerate(acts["type"].tolist())}
    if EventType.DISLIKE in latest:
        return click_value.DISLIKED
    liked = latest.get(EventType.LIKE, -1) > latest.get(EventType.UNLIKE, -1)
    collected = latest.get(EventType.COLLECT, -1) > latest.get(EventType.UNCOLLECT, -1)
    if liked or collected or EventType.SHARE in latest:
        return click_value.ENDORSED
    dwell = acts["dwell"].max()
    if dwell >= click_value.LONG_SECONDS:
        return click_value.LONG_READ
    return click_value.BOUNCE if 0 < dwell < click_value.BOUNCE_SECONDS else 1.0
