"""Experiments: the list, one's report, and the form with its estimate."""

import math
from http import HTTPStatus
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from newsrec.base import clock
from newsrec.base.errors import UserError
from newsrec.experiments import forecast, lifecycle, verdict
from newsrec.experiments.metrics import Metric
from newsrec.experiments.report import ExperimentReport, report_of
from newsrec.experiments.statistics import ArmComparison
from newsrec.models import Experiment, ExperimentCount
from newsrec.models.experiment_design import Design
from newsrec.models.tuning import TUNABLE
from newsrec.web.desk import intervals
from newsrec.web.desk.decorators import page, show
from newsrec.web.desk.forms.experiments import KINDS, ExperimentForm
from newsrec.web.desk.rights import Right, actor_of, rights_of
from newsrec.web.desk.templatetags.desk import NOTHING, duration
from newsrec.web.experiment_csv import as_download
from newsrec.web.state import site_cache_of, wait_for_refresh

PAGE_SIZE = 20
MODULES_SHOWN = 20
_HEADINGS = {
    "leading": "Leading indicators",
    "business": "Business metrics",
    "negative": "Negative metrics",
}


class MetricLine(NamedTuple):
    metric: Metric
    base: str
    value: str
    found: ArmComparison
    bar: intervals.IntervalBar | None
    tone: str


@page(get=Right.LOOK)
def listing(request: HttpRequest) -> HttpResponse:
    experiments = Experiment.objects.order_by("-pk")
    part = Paginator(experiments, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = [(each, verdict.verdict(each)) for each in map(report_of, part)]
    return show(request, "experiments", "Experiments", part=part, rows=rows)


@page(get=Right.LOOK)
def experiment(request: HttpRequest, number: int) -> HttpResponse:
    report = report_of(get_object_or_404(Experiment, pk=number))
    if "csv" in request.GET:
        return as_download(report)
    history = ExperimentCount.objects.get(experiment=number).history
    return show(
        request,
        "experiment",
        "Experiment",
        report=report,
        experiment=report.experiment,
        may_run=(Right.ADMINISTER if report.design.needs_admin else Right.EDIT)
        in rights_of(request),
        kind=KINDS["holdback" if report.design.holdback else report.design.unit],
        goal=report.metrics[report.design.goal].words,
        verdict=verdict.verdict(report),
        winner=verdict.winner(report),
        warnings=verdict.warnings(report),
        comparisons=[_compared(report, place, history) for place in range(1, len(report.arms))],
        modules=list(report.modules.items())[:MODULES_SHOWN],
    )


@page(get=Right.EDIT, post=Right.EDIT)
def write(request: HttpRequest, number: int | None = None) -> HttpResponse:
    stored = None if number is None else get_object_or_404(Experiment, pk=number, ended_at=None)
    form, estimate, status = ExperimentForm.of(request.POST or None, stored), {}, HTTPStatus.OK
    if form.is_valid() and "estimate" in request.POST:
        estimate = _estimate(request, form.design, (form.cleaned_data["lift"] or 5) / 100)
    elif form.is_valid():
        try:
            lifecycle.put(actor_of(request), name := form.cleaned_data["name"], form.design)
        except UserError as error:
            form.add_error(None, str(error))
        except PermissionDenied as error:
            form.add_error(None, str(error))
            status = HTTPStatus.FORBIDDEN
        else:
            wait_for_refresh()
            saved = Experiment.objects.get(name=name)
            messages.success(request, f"Saved. It is {saved.state}.")
            return redirect("admin:experiment", saved.pk)
    title = "Change an experiment" if stored else "A new experiment"
    return show(
        request, "experiment_form", title, status, form=form, estimate=estimate, tunable=TUNABLE
    )


@page(post=Right.EDIT)
def step(request: HttpRequest, number: int) -> HttpResponse:
    name, actor = get_object_or_404(Experiment, pk=number).name, actor_of(request)
    if "delete" in request.POST:
        lifecycle.delete(actor, name)
        return redirect("admin:experiments")
    if "ship" in request.POST:
        lifecycle.ship(actor, name, request.POST["ship"])
    for word in lifecycle.STEPS.keys() & request.POST.keys():
        lifecycle.STEPS[word](actor, name)
    wait_for_refresh()
    return redirect("admin:experiment", number)


def _estimate(request: HttpRequest, design: Design, lift: float) -> dict[str, Any]:
    if design.unit != "reader":
        return {"held": design.traffic * design.arms[0].share, "unit": design.unit}
    site_cache, now = site_cache_of(request), clock.now()
    days = forecast.days_needed(design, lift, now)
    return {
        "coverage": forecast.coverage(design, site_cache.snapshot, site_cache.policy, now),
        "days": days,
        "endless": days == math.inf,
        "lift": lift,
    }


def _compared(report: ExperimentReport, place: int, history: list[Any]) -> dict[str, Any]:
    control, results = report.arms[0], report.arms[place]
    groups: dict[str, list[MetricLine]] = {}
    reach = intervals.reach_for(results.metrics[report.design.goal])
    for name, metric in report.metrics.items():
        found, base = results.metrics[name], control.metrics[name].value
        rose, fell = (found.low or 0) > 0, (found.high or 0) < 0
        tone = "" if rose == fell else "bad" if rose == metric.is_negative else "good"
        values = (_formatted(name, metric, value) for value in (base, found.value))
        line = MetricLine(
            metric, next(values), next(values), found, intervals.bar(found, reach), tone
        )
        groups.setdefault(_HEADINGS[metric.kind], []).append(line)
    band = intervals.band(history, results.arm.name)
    return {"arm": results.arm, "groups": groups, "reach": reach, "band": band}


def _formatted(name: str, metric: Metric, value: float | None) -> str:
    if value is None:
        return NOTHING
    if name == "time_spent":
        return duration(value)
    decimals = 5 if 0 < value < 0.01 else 3  # few readers subscribe
    return f"{value:.2%}" if metric.is_share else f"{value:,.{decimals}f}"
