"""The views that run experiments and report on them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

from django.core import exceptions
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from redis import RedisError
from rest_framework.exceptions import APIException, NotFound, PermissionDenied, ValidationError
from rest_framework.request import Request

from newsrec import models
from newsrec.base.errors import UserError
from newsrec.base.time import format_time
from newsrec.experiments import lifecycle as actions
from newsrec.experiments import verdict
from newsrec.experiments.report import report_of
from newsrec.experiments.table import as_download
from newsrec.storage import refresh_barrier
from newsrec.web.api.access import IsEditor, actor_of
from newsrec.web.api.base import Route, json, no_content
from newsrec.web.api.bodies import fields_of
from newsrec.web.api.experiment_serializers import (
    EXPERIMENT,
    EXPERIMENTS,
    REPORT,
    DesignFields,
    ShipFields,
)
from newsrec.web.api.serializers import or_problem

DESIGN_BYTES = 256 * 1024


class StateConflict(APIException):
    status_code = HTTPStatus.CONFLICT


class _ForEditors(Route):
    permission_classes = (IsEditor,)


class ExperimentsView(_ForEditors):
    @extend_schema(responses=or_problem({200: EXPERIMENTS}), operation_id="experiments_list")
    def get(self, request: Request) -> HttpResponse:
        """Lists every experiment, the latest first."""
        return json({"items": [*map(_described, models.Experiment.objects.order_by("-pk"))]})


class ExperimentView(_ForEditors):
    @extend_schema(responses=or_problem({200: EXPERIMENT}))
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns an experiment."""
        return json(_described(_named(name)))

    @extend_schema(request=DesignFields, responses=or_problem({200: EXPERIMENT, 201: EXPERIMENT}))
    def put(self, request: Request, name: str) -> HttpResponse:
        """Starts an experiment, or changes it. Pages carry it by the time that this answers."""
        design = fields_of(request, DesignFields, DESIGN_BYTES)
        with _changing_experiments():
            is_new = actions.put(actor_of(request), name, design)
        return json(_described(_named(name)), status=201 if is_new else 200)

    @extend_schema(responses=or_problem({204: None}))
    def delete(self, request: Request, name: str) -> HttpResponse:
        """Deletes an experiment, with its report."""
        with _changing_experiments():
            actions.delete(actor_of(request), name)
        return no_content()


class StepView(_ForEditors):
    step = ""

    @extend_schema(request=None, responses=or_problem({200: EXPERIMENT}))
    def post(self, request: Request, name: str) -> HttpResponse:
        """Pauses an experiment, starts it again, or stops it for good."""
        with _changing_experiments():
            actions.STEPS[self.step](actor_of(request), name)
        return json(_described(_named(name)))


class ShipView(_ForEditors):
    @extend_schema(request=ShipFields, responses=or_problem({200: EXPERIMENT}))
    def post(self, request: Request, name: str) -> HttpResponse:
        """Ends an experiment, and gives every reader one arm's policy."""
        arm = fields_of(request, ShipFields)["arm"]
        with _changing_experiments():
            actions.ship(actor_of(request), name, arm)
        return json(_described(_named(name)))


class ReportView(_ForEditors):
    @extend_schema(responses=or_problem({200: REPORT}))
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
            }
        )


class ReportAsCsvView(_ForEditors):
    @extend_schema(responses={**or_problem({}), (200, "text/csv"): str})
    def get(self, request: Request, name: str) -> HttpResponse:
        """Returns the report as CSV, with a row for each arm and metric."""
        return as_download(report_of(_named(name)))


@contextmanager
def _changing_experiments() -> Iterator[None]:
    """Turns an action's errors into problems, or else waits for web processes to refresh."""
    try:
        yield
    except models.Experiment.DoesNotExist:
        raise NotFound("There is no such experiment.") from None
    except exceptions.PermissionDenied as error:
        raise PermissionDenied(f"{error} Use a key that was made with --role admin.") from None
    except actions.WrongState as error:
        raise StateConflict(str(error)) from None
    except UserError as error:
        raise ValidationError(str(error)) from None
    with suppress(RedisError):
        refresh_barrier.wait_for_refresh()


def _named(name: str) -> models.Experiment:
    if (found := models.Experiment.objects.filter(name=name).first()) is None:
        raise NotFound("There is no such experiment.")
    return found


def _described(experiment: models.Experiment) -> dict[str, Any]:
    times = {name: getattr(experiment, name) for name in ("started_at", "since", "ended_at")}
    return {
        "name": experiment.name,
        "state": experiment.state,
        **{name: time and format_time(time) for name, time in times.items()},
        "shipped_arm": experiment.shipped_arm or None,
        **experiment.design,
    }
