"""Puts an experiment's report into words."""

from newsrec.experiments.report import ExperimentReport, Results

NO_DIFFERENCE = 0.02


def winner(report: ExperimentReport) -> Results | None:
    """Returns the arm that surely beats the control, or the control if it surely beats all."""
    control, *others = report.arms
    gains = [(_gain(report, each), each) for each in others if not each.paused_for]
    if report.mismatched or report.unreported or not gains:
        return None
    (low, _), best = max(gains, key=lambda pair: pair[0][0])
    return best if low > 0 else control if all(high < 0 for (_, high), _ in gains) else None


def verdict(report: ExperimentReport) -> str:
    """Returns the report's conclusion in one sentence."""
    control, *others = report.arms
    goal, unit = report.metrics[report.design.goal].words, report.design.unit
    live = [each for each in others if not each.paused_for]
    if report.mismatched:
        return f"These figures can’t be trusted, as the arms’ {unit}s don’t match their shares."
    if report.unreported:
        return "These figures can’t be trusted, as the external list’s impressions are missing."
    if not live:
        harm = report.metrics[others[0].paused_for or ""].words
        return f"Keep {control.arm.name}: {others[0].arm.name} was paused for raising {harm}."
    if (best := winner(report)) is control:
        return f"{control.arm.name} is best: every other arm does worse on {goal}."
    if best:
        return f"{best.arm.name} beats {control.arm.name} on {goal}{_by(report, best)}."
    if all(abs(bound) < NO_DIFFERENCE for each in live for bound in _gain(report, each)):
        return f"It makes no difference: {goal} is within {NO_DIFFERENCE:.0%} in every arm."
    if report.experiment.ended_at:
        return f"It ended too early to say which arm is better on {goal}."
    return f"It is too early to say which arm is better on {goal}."


def warnings(report: ExperimentReport) -> list[str]:
    found = [
        f"{each.arm.name} is paused, as its {report.metrics[each.paused_for].words} passed the "
        "guard. Its figures are as they stood then."
        for each in report.arms
        if each.paused_for
    ]
    if report.mismatched:
        sizes = ", ".join(f"{a.arm.name} {a.units:,} for {a.arm.share:.1%}" for a in report.arms)
        found.append(f"Sample-ratio mismatch: {sizes}. Look for lost pages, or changing ids.")
    if report.unreported:
        found.append(
            "Send an impression for each article of the external list, and not only reads."
        )
    if report.untied:
        found.append("No read names its page’s request_id, so none counts as a click.")
    return found


def _gain(report: ExperimentReport, results: Results) -> tuple[float, float]:
    """Returns the goal's interval, turned so that higher is better."""
    found = results.metrics[report.design.goal]
    low = -1 if found.low is None else found.low
    high = float("inf") if found.high is None else found.high
    return (-high, -low) if report.metrics[report.design.goal].is_negative else (low, high)


def _by(report: ExperimentReport, results: Results) -> str:
    _, lift, low, high, _ = results.metrics[report.design.goal]
    if lift is None or high is None:
        return f", by {low:+.1%} or more"
    return f", by {lift:+.1%} (between {low:+.1%} and {high:+.1%})"
