"""Explains why an article is in one of the modules of a reader's next layout, or in none."""

from dataclasses import replace

from exposure import tiring
from newsrec.rules.visits import RecentVisit, joined
from newsrec.rules.why import Explanation, explain
from newsrec_core.policy import Policy
from newsrec_core.snapshot import Snapshot

_SUNK = "The reader has seen it and passed it over, so it has sunk."
_NO_ROOM = "It would be on a personal page, but no module of this layout has room for it."


def explain_visit(
    article: int, visit: RecentVisit, snapshot: Snapshot, policy: Policy
) -> Explanation:
    """Explains a layout if the visit is to one, and otherwise the reader's personal page.

    A layout's sources and scores are those of its personal modules. If the visit's query names a
    module, the rules are that module's.
    """
    query, catalogue = visit.query, snapshot.catalogue
    if not visit.modules or article not in catalogue.articles:
        return explain(article, query, snapshot, policy)
    slates = visit.slates(snapshot, policy)
    home = next((n for n, slate in enumerate(slates) if article in slate.articles), None)
    name = query.module if home is None else visit.modules[home].name
    sightings, acts = tiring.sightings_in(query.reader.acts, catalogue, query.time)
    unserved = replace(query.reader, acts=acts, served=query.reader.served[:0])
    personal = explain(article, replace(query, reader=unserved, module=name), snapshot, policy)
    names = (m.name for m, slate in zip(visit.modules, slates, strict=True) for _ in slate.picks)
    found = replace(personal, slate=joined(slates), position=None, modules=tuple(names))
    if home is not None:
        position = found.slate.articles.index(article) + 1
        label = found.slate.picks[position - 1].reason.about(catalogue.articles[article])
        reason = f"It is in the module {name}, at position {position} of the page: “{label}”."
        return replace(found, position=position, stage=None, cause=f"in {name}", reason=reason)
    if found.stage != "filter" and sightings.of(catalogue.copy_set[[article]]).any():
        return replace(found, stage="rank", cause="passed over", reason=_SUNK)
    if personal.shown:
        return replace(found, stage="rerank", cause="no room", reason=_NO_ROOM)
    return found
