"""A check's findings, and their report. It reads no settings, since they may be the fault."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from newsrec.base.errors import UserError

Level: TypeAlias = Literal["ok", "warning", "fault"]


class Finding(NamedTuple):
    check: str
    level: Level
    message: str
    fix: str = ""


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def warning(check: str, message: str, fix: str) -> Finding:
    return Finding(check, "warning", message, fix)


def fault(check: str, message: str, fix: str) -> Finding:
    return Finding(check, "fault", message, fix)


def faults_in(findings: Sequence[Finding]) -> int:
    return sum(each.level == "fault" for each in findings)


def report(findings: Sequence[Finding], *, as_json: bool) -> None:
    """Prints the findings, and then raises UserError if any is a fault."""
    faults = faults_in(findings)
    if as_json:
        print(json.dumps({"ok": not faults, "findings": [each._asdict() for each in findings]}))
    else:
        for check, level, message, fix in findings:
            print(f"{level:8}{check:11}{message}" + (f"\n{'':19}Fix: {fix}" if fix else ""))
    if faults:
        raise UserError("There is a fault." if faults == 1 else f"There are {faults} faults.")
