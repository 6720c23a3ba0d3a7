"""Starts, changes and ends experiments. Every step is in the audit trail.

Only an admin makes a setting or a model the site's. An arm can have nearly every reader, so trying
one takes an admin too, or a key, which only an admin can make. Any editor may pause or stop an
experiment, which gives its readers the site's own policy.
"""

import secrets
from dataclasses import asdict, replace
from typing import Any

import orjson
from django.db import transaction

from newsrec.audit.entries import Actor, Kind
from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.experiments import changed_units
from newsrec.experiments.checks import check, share_in_words
from newsrec.experiments.report import Results
from newsrec.models import AuditEntry, Experiment, ExperimentCount, StoredRule
from newsrec.models.experiment_design import Arm, Design
from newsrec.models.tuning import TUNABLE
from newsrec.policy import slots
from newsrec.policy.overrides import as_text
from newsrec.policy.rule_cache import tuned_policy
from newsrec.policy.tuning import tune
from newsrec.rules import saving
from newsrec.storage import rankers

State = Experiment.State
GUARD = Actor("a guard", AuditEntry.Via.JOB)


class WrongState(UserError):
    pass


@transaction.atomic
def put(actor: Actor, name: str, design: Design) -> bool:
    """Starts an experiment, or changes one, which stays paused if it is. Returns if it is new."""
    others = unended(but=name)
    stored = Experiment.objects.select_for_update().filter(name=name).first()
    if stored and stored.ended_at:
        raise WrongState(f"{name} has ended. Delete it, or use another name.")
    check(design, others, actor.via)
    _require_role(actor, "Changing" if stored else "Starting", design)
    if stored:
        _require_role(actor, "Changing", stored.plan)
    design = _with_fixed_holdback(design, stored) if design.holdback else design
    before, after = stored.design if stored else {}, _as_json(design)
    if stored and before == after:
        return False
    if stored and any(before[key] != after[key] for key in ("unit", "layer", "holdback")):
        raise UserError("The unit, the layer and being a holdback can't change once it has begun.")
    experiment = stored or _new(name, design, others)
    experiment.design = after
    _assign_slots(actor, experiment, design, others)
    _save(actor, experiment, "changed" if stored else "started", before, after)
    if before.get("arms") != after["arms"]:
        _count_afresh(experiment, clock.now() if stored else experiment.started_at)
    return stored is None


@transaction.atomic
def pause(actor: Actor, name: str) -> None:
    actor.require_all_editions("An experiment")
    _move(actor, _unended(name), State.PAUSED, "paused")


@transaction.atomic
def start(actor: Actor, name: str) -> None:
    """Resumes a paused experiment or its paused arms. Resuming arms starts the count afresh."""
    experiment = _unended(name)
    _require_role(actor, "Resuming", experiment.plan)
    if experiment.paused_arms and experiment.state == State.RUNNING:
        _save(actor, experiment, "resumed the arms of", {"paused": [*experiment.paused_arms]}, {})
        _count_afresh(experiment, clock.now())
    _move(actor, experiment, State.RUNNING, "resumed")


@transaction.atomic
def stop(actor: Actor, name: str) -> None:
    actor.require_all_editions("An experiment")
    experiment = _unended(name)
    experiment.ended_at = clock.now()
    _move(actor, experiment, State.STOPPED, "stopped")


STEPS = {"start": start, "pause": pause, "stop": stop}


@transaction.atomic
def ship(actor: Actor, name: str, arm_name: str) -> None:
    """Ends an experiment, and gives every reader one arm's settings, rules and model."""
    experiment = Experiment.objects.select_for_update().get(name=name)
    design = experiment.plan
    _require_role(actor, "Shipping", design)
    if experiment.state == State.SHIPPED:
        raise WrongState(f"{name} has shipped {experiment.shipped_arm} already.")
    if (arm := next((each for each in design.arms if each.name == arm_name), None)) is None:
        raise UserError(f"{name} has no arm {arm_name}.")
    if arm.external or arm.held_back:
        raise UserError(f"{arm_name} is no policy of ours to ship. Stop the experiment instead.")
    if arm.settings or arm.model is not None:
        actor.require_admin("Shipping settings or a model")
    tune(actor, {setting: as_text(value) for setting, value in arm.settings.items()})
    _ship_rules(actor, arm)
    experiment.ended_at, experiment.shipped_arm = experiment.ended_at or clock.now(), arm_name
    _move(actor, experiment, State.SHIPPED, "shipped", arm=arm_name)
    if arm.model is not None:
        rankers.serve(arm.model)  # last, since MongoDB is no part of the transaction


@transaction.atomic
def delete(actor: Actor, name: str) -> None:
    experiment = Experiment.objects.get(name=name)
    _require_role(actor, "Deleting", experiment.plan)
    actor.did("deleted", Kind.EXPERIMENT, name, before=experiment.design)
    experiment.delete()


@transaction.atomic
def pause_arm(seen: Experiment, results: Results, metric: str) -> None:
    """Pauses an arm that breached a guard, unless the experiment changed since the report."""
    same = Experiment.objects.select_for_update().filter(pk=seen.pk, since=seen.since)
    if (experiment := same.first()) and results.arm.name not in experiment.paused_arms:
        then = {"metric": metric, "units": results.units, "metrics": results.metrics}
        experiment.paused_arms[results.arm.name] = then
        why = {"arm": results.arm.name, metric: results.metrics[metric]._asdict()}
        _save(GUARD, experiment, "paused an arm of", {}, why)


def unended(but: str = "") -> list[Experiment]:
    return list(Experiment.objects.filter(ended_at=None).exclude(name=but).order_by("pk"))


def _require_role(actor: Actor, doing: str, design: Design) -> None:
    actor.require_all_editions("An experiment")
    if design.needs_admin and actor.via != AuditEntry.Via.API:
        actor.require_admin(f"{doing} a holdback, or an experiment on settings or the model,")


def _unended(name: str) -> Experiment:
    experiment = Experiment.objects.select_for_update().get(name=name)
    if experiment.ended_at:
        raise WrongState(f"{name} has ended.")
    return experiment


def _new(name: str, design: Design, others: list[Experiment]) -> Experiment:
    salts = [each.layer_salt for each in _in_layer(design, others)] or [secrets.token_hex(16)]
    now, salt = clock.now(), secrets.token_hex(16)
    return Experiment(
        name=name, state=State.RUNNING, salt=salt, layer_salt=salts[0], started_at=now, since=now
    )


def _in_layer(design: Design, others: list[Experiment]) -> list[Experiment]:
    return [each for each in others if design.layer and each.plan.layer == design.layer]


def _assign_slots(
    actor: Actor, experiment: Experiment, design: Design, others: list[Experiment]
) -> None:
    shares = {arm.name: arm.share for arm in design.arms}
    experiment.arm_slots = slots.allocate(shares, experiment.arm_slots)
    taken = [n for each in _in_layer(design, others) for n in slots.expand(each.layer_slots)]
    try:
        allocated = slots.allocate({"": design.traffic}, {"": experiment.layer_slots}, taken)
    except ValueError as error:
        left = share_in_words(actor.via, error.args[0])
        raise UserError(f"The layer {design.layer} has a traffic of only {left} left.") from None
    experiment.layer_slots = allocated[""]


def _with_fixed_holdback(design: Design, stored: Experiment | None) -> Design:
    """Returns a holdback's design, with one arm fixed to its first day's settings and model."""
    held, rest = design.arms
    if stored:
        settings, model = stored.plan.arms[0].settings, stored.plan.arms[0].model
    else:
        policy, model = tuned_policy(), rankers.serving_version() or 0
        settings = {name: getattr(policy, name) for name in TUNABLE}
    model = model if held.model is None else held.model
    held = replace(held, settings={**settings, **held.settings}, model=model)
    return replace(design, arms=(held, rest))


def _count_afresh(experiment: Experiment, since: int) -> None:
    """Restarts the count, since readers from before a change of shares would bias the arms."""
    experiment.since, experiment.paused_arms = since, {}
    experiment.save()
    ExperimentCount.objects.filter(experiment=experiment).update(experiment=None)
    of_people = experiment.plan.unit in ("reader", "account")
    ExperimentCount.objects.create(
        experiment=experiment, marks=changed_units.latest_marks(), of_people=of_people
    )


def _ship_rules(actor: Actor, arm: Arm) -> None:
    now = clock.now()
    for rule in StoredRule.objects.filter(name__in=(*arm.with_rules, *arm.without_rules)):
        if rule.action == "must_know":
            continue  # its deadline is part of it
        if rule.name in arm.with_rules:
            rule.starts_at = rule.ends_at = None
        elif rule.state(now) != "ended":
            rule.starts_at, rule.ends_at = None, now
        saving.save(actor, rule)


def _move(actor: Actor, experiment: Experiment, state: State, verb: str, **more: str) -> None:
    if (before := experiment.state) != state:
        experiment.state = state
        _save(actor, experiment, verb, {"state": before}, {"state": state, **more})


def _save(
    actor: Actor, experiment: Experiment, verb: str, before: dict[str, Any], after: dict[str, Any]
) -> None:
    experiment.version += 1
    experiment.save()
    actor.did(verb, Kind.EXPERIMENT, experiment.name, before, after)


def _as_json(design: Design) -> dict[str, Any]:
    fields: dict[str, Any] = orjson.loads(orjson.dumps(asdict(design)))
    return fields
