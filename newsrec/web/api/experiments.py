"""The views that run experiments and report on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core import exceptions
from django.http import HttpResponse
from rest_framework.exceptions import NotFound, PermissionDenied, ValidationError
from rest_framework.request import Request

from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.experiments import lifecycle, verdict
from newsrec.experiments.modules import ModuleResults
from newsrec.experiments.report import report_of
from newsrec.models import Experiment
from newsrec.web.api.access import actor_of
from newsrec.web.api.base import InstallationRoute, json, no_content, operation
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.experiment_serializers import (
    EXPERIMENT,
    EXPERIMENTS,
    REPORT,
    DesignFields,
    ShipFields,
)
from newsrec.web.api.problems import Conflict
from newsrec.web.experiment_csv import as_download
from newsrec.web.state import wait_for_refresh


class ExperimentsView(InstallationRoute):
    @operation({200: EXPERIMENTS})
    def get(self, request: Request) -> HttpResponse:
        """Lists every experiment, the latest first."""
        return json({"items": [*map(_described, Experiment.objects.order_by("-pk"))]})


class ExperimentView(InstallationRoute):
    body_bytes = 256 * 1024

    @operation({200: EXPERIMENT})
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns an experiment."""
        return json(_described(_named(name)))

    @operation({200: EXPERIMENT, 201: EXPERIMENT}, request=DesignFields)
    def put(self, request: Request, name: str) -> HttpResponse:
        """Starts an experiment, or changes it. Pages carry it by the time that this answers."""
        design = fields_of(request, DesignFields)
        with _changing_experiments():
            is_new = lifecycle.put(actor_of(request), name, design)
        return json(_described(_named(name)), status=201 if is_new else 200)

    @operation({204: None})
    def delete(self, request: Request, name: str) -> HttpResponse:
        """Deletes an experiment, with its report."""
        with _changing_experiments():
            lifecycle.delete(actor_of(request), name)
        return no_content()


class StepView(InstallationRoute):
    step = ""

    @operation({200: EXPERIMENT}, request=None)
    def post(self, request: Request, name: str) -> HttpResponse:
        """Pauses an experiment, starts it again, or stops it for good."""
        with _changing_experiments():
            lifecycle.STEPS[self.step](actor_of(request), name)
        return json(_described(_named(name)))


class ShipView(InstallationRoute):
    @operation({200: EXPERIMENT}, request=ShipFields)
    def post(self, request: Request, name: str) -> HttpResponse:
        """Ends an experiment, and gives every reader one arm's policy."""
        arm = fields_of(request, ShipFields)["arm"]
        with _changing_experiments():
            lifecycle.ship(actor_of(request), name, arm)
        return json(_described(_named(name)))


class ReportView(InstallationRoute):
    @operation({200: REPORT})
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns each arm's metrics against the control's, and the verdict."""
        experiment = _named(name)
        report = report_of(experiment)
        best = verdict.winner(report)
        arms = [
            {"name": arm.name, "share": arm.share, "readers": units, "paused_for": paused_for}
            | {metric: figures._asdict() for metric, figures in metrics.items()}
            for arm, units, metrics, paused_for in report.arms
        ]
        return json(
            {
                "name": name,
                "state": experiment.state,
                "unit": report.design.unit,
                "goal": report.design.goal,
                "verdict": verdict.verdict(report),
                "winner": best and best.arm.name,
                "sample_ratio_mismatch": report.mismatched,
                "warnings": verdict.warnings(report),
                "since": format_time(experiment.since),
                "as_of": report.as_of and format_time(report.as_of),
                "arms": arms,
                "modules": [
                    {"name": module, "arms": list(map(_in_module, results))}
                    for module, results in report.modules.items()
                ],
            }
        )


class ReportAsCsvView(InstallationRoute):
    @operation({(200, "text/csv"): str})
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns the report as CSV, with a row for each arm and metric."""
        return as_download(report_of(_named(name)))


def _in_module(results: ModuleResults) -> dict[str, Any]:
    arm, readers, served, clicks, click_rate = results
    counts = {"readers": readers, "served": served, "clicks": clicks}
    return {"name": arm, **counts, "click_rate": click_rate._asdict()}


@contextmanager
def _changing_experiments() -> Iterator[None]:
    """Turns a change's errors into problems, or else waits for web processes to refresh."""
    try:
        yield
    except Experiment.DoesNotExist:
        raise NotFound("There is no such experiment.") from None
    except exceptions.PermissionDenied as error:
        raise PermissionDenied(f"{error} Use a key that was made with --role admin.") from None
    except lifecycle.WrongState as error:
        raise Conflict(str(error)) from None
    except UserError as error:
        raise ValidationError(str(error)) from None
    wait_for_refresh()


def _named(name: str) -> Experiment:
    if (found := Experiment.objects.filter(name=name).first()) is None:
        raise NotFound("There is no such experiment.")
    return found


def _described(experiment: Experiment) -> dict[str, Any]:
    times = {name: getattr(experiment, name) for name in ("started_at", "since", "ended_at")}
    return {
        "name": experiment.name,
        "state": experiment.state,
        **{name: time and format_time(time) for name, time in times.items()},
        "shipped_arm": experiment.shipped_arm or None,
        **experiment.design,
    }
