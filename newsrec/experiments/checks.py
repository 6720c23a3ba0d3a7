"""Checks that an experiment's design can run, and says what is wrong if it can't."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from newsrec.base.errors import UserError
from newsrec.engine import FEATURES
from newsrec.experiments.metrics import metrics_of
from newsrec.models import AuditEntry, Experiment, StoredRule
from newsrec.models.experiment_design import MOST_ARMS, Arm, Design
from newsrec.policy import overrides
from newsrec.storage import rankers

LEAST_SHARE = 0.001
MOST_UNENDED = 20


def check(design: Design, others: Iterable[Experiment], via: AuditEntry.Via) -> None:
    """Raises a UserError, worded for the way that it came, unless it can run beside `others`."""
    _check_shares(design, partial(share_in_words, via))
    for arm in design.arms:
        _check_arm(arm)
    _check_kind(design)
    metrics = metrics_of(design.unit)
    if design.goal not in metrics:
        raise UserError(f"The goal must be one of {', '.join(metrics)}.")
    negative = [name for name, metric in metrics.items() if metric.is_negative]
    if unknown := design.guards.keys() - set(negative):
        raise UserError(f"{min(unknown)} can have no guard. These can: {', '.join(negative)}.")
    _check_overlap(design, list(others))


def share_in_words(via: AuditEntry.Via, share: float) -> str:
    """Returns a share as its user gives one: in per cent on the desk, and else as a fraction."""
    return f"{share * 100:g}%" if via == AuditEntry.Via.DESK else f"{share:g}"


def _check_shares(design: Design, spell: Callable[[float], str]) -> None:
    names, least, whole = [arm.name for arm in design.arms], spell(LEAST_SHARE), spell(1)
    if not 2 <= len(names) <= MOST_ARMS:
        raise UserError(f"An experiment needs from 2 to {MOST_ARMS} arms.")
    for arm in design.arms:
        if names.count(arm.name) > 1:
            raise UserError(f"Two arms have the name {arm.name}.")
        if not LEAST_SHARE <= arm.share < 1:
            raise UserError(f"The share of {arm.name} must be from {least} to under {whole}.")
    if not math.isclose(total := sum(arm.share for arm in design.arms), 1, abs_tol=1e-6):
        shares = " + ".join(f"{arm.name} {spell(arm.share)}" for arm in design.arms)
        raise UserError(f"The shares must sum to {whole}, and {shares} is {spell(total)}.")
    if not LEAST_SHARE <= design.traffic <= 1:
        raise UserError(f"The traffic must be from {least} to {whole}.")


def _check_arm(arm: Arm) -> None:
    try:
        overrides.parsed(arm.settings)
    except ValueError as error:
        raise UserError(f"In the settings of {arm.name}, {error}") from None
    if arm.model and rankers.load(arm.model, FEATURES) is None:
        raise UserError(f"{arm.name} names model {arm.model}, and there is none that can serve.")
    rules = {*arm.with_rules, *arm.without_rules}
    known = StoredRule.objects.filter(name__in=rules).values_list("name", flat=True)
    if unknown := rules - set(known):
        raise UserError(f"{arm.name} names the rule {min(unknown)}, and there is no such rule.")


def _check_kind(design: Design) -> None:
    held = [arm.held_back for arm in design.arms]
    if design.unit != "reader":
        if held != [True, False] or design.changes or design.holdback:
            raise UserError(
                f"An experiment on {design.unit}s has two arms and no settings. "
                "The first, its control, is held_back."
            )
    elif any(held):
        raise UserError("Only articles, authors or accounts can be held_back. Set the unit.")
    elif design.holdback and (
        len(held) != 2 or design.arms[1].changes or design.layer or design.traffic < 1
    ):
        raise UserError(
            "A holdback has all the traffic, no layer and two arms: those who are held back, "
            "then everyone else, with no settings."
        )
    elif design.holdback and design.has_external:
        raise UserError("A holdback is on every surface, so it can't be external.")


def _check_overlap(design: Design, others: list[Experiment]) -> None:
    if len(others) >= MOST_UNENDED:
        raise UserError(f"Up to {MOST_UNENDED} experiments can be running or paused. Stop one.")
    for other in others:
        theirs = other.plan
        if design.holdback and theirs.holdback:
            raise UserError(f"There is a holdback already: {other.name}.")
        if design.layer and design.layer == theirs.layer:
            if design.unit != theirs.unit:
                raise UserError(f"The layer {design.layer} is for {theirs.unit}s.")
        elif (both := design.changes & theirs.changes) and not (design.holdback or theirs.holdback):
            raise UserError(
                f"{other.name} changes {min(both)} too, so no reader can be in both. "
                "Give them one layer, and each a part of its traffic."
            )
