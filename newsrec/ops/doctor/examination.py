"""Runs the checks in order, each with a time-out, skipping those that an earlier fault prevents."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import wait
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

from newsrec.base.config import Config
from newsrec.base.errors import UserError
from newsrec.base.home import Home
from newsrec.base.redaction import Redactor
from newsrec.base.variables import variable
from newsrec.ops.doctor import content, delivery, journal, processes, setup, stores
from newsrec.ops.doctor.findings import Finding, fault, faults_in, ok
from newsrec.ops.runtime import embedded
from newsrec.ops.runtime.installation import running_since
from newsrec.storage import deadlines, refresh_barrier
from newsrec.storage.failures import store_failure

REACH_SECONDS = 6  # a little more than a driver takes to say that it can't connect
CHECK_SECONDS = 30  # for the checks that follow

Check = Callable[[], Iterable[Finding]]

_STORES = {
    "redis": ("redis_url", stores.of_redis),
    "broker": ("broker_url", stores.of_the_broker),
    "mongodb": ("mongo_url", stores.of_mongodb),
    "sql": ("database_url", stores.of_sql),
}


def examine(config: Config) -> list[Finding]:
    found = [*setup.settings(config), *setup.disk(config), *(home := list(setup.home(config)))]
    if not faults_in(home):
        found += _of_the_stores_and_site(config)
    redacted = Redactor(config)
    return [each._replace(message=redacted(each.message)) for each in dict.fromkeys(found)]


def _of_the_stores_and_site(config: Config) -> list[Finding]:
    is_used = Home(config.home).django_database.exists()
    since = running_since(config)
    with ExitStack() as leaving:
        try:
            # `up` runs its own servers, and waiting for one that hangs would hide the fault.
            if is_used and since is None:
                leaving.enter_context(embedded.running(config))
        except UserError as error:
            return [_fault_of("stores", error)]
        found = _of_the_stores(config, is_used)
        if faults_in(found) or any(each.message == stores.EMPTY for each in found):
            return found if since else [*found, *setup.port(config)]
        return found + _run_checks(config, {"site": partial(_of_the_site, config, since)})


def _of_the_stores(config: Config, is_used: bool) -> list[Finding]:
    own = {name: each for name, each in _STORES.items() if name != "broker" or config.broker_url}
    there = {name: each for name, each in own.items() if is_used or getattr(config, each[0])}
    reaches = {name: partial(stores.reach, config, setting) for name, (setting, _) in there.items()}
    unreached = _run_checks(config, reaches, REACH_SECONDS)
    for finding in unreached:
        del there[finding.check]
    checks = {name: partial(check, config) for name, (_, check) in there.items()}
    unstarted = [ok(name, stores.EMPTY) for name in own if name not in reaches]
    return [*unreached, *_run_checks(config, checks), *unstarted]


def _of_the_site(config: Config, since: float | None) -> Iterator[Finding]:
    yield from delivery.examine(config)
    yield from journal.examine()
    if since is None and not refresh_barrier.web_processes():
        yield ok("site", "It isn't running. `newsrec up` starts it.")
        yield from setup.port(config)
        yield from content.examine(at_work=False)
        return
    uptime = timedelta(seconds=time.time() - since) if since else timedelta.max
    yield from processes.examine(config, uptime)
    yield from content.examine(at_work=uptime > processes.grace_period(config))


def _run_checks(
    config: Config, checks: Mapping[str, Check], seconds: int = CHECK_SECONDS
) -> list[Finding]:
    answers = {name: deadlines.start(partial(_all_of, check)) for name, check in checks.items()}
    done, _ = wait(answers.values(), seconds)
    found = []
    for name, answer in answers.items():
        if answer not in done:
            message = f"There was no answer within {seconds} seconds."
            found.append(fault(name, message, _advice(config, name)))
        elif isinstance(error := answer.exception(), UserError):
            found.append(_fault_of(name, error))
        elif isinstance(error, Exception):
            failure = store_failure(error)
            cause = _fault_of(name, failure).message if failure else f"{error!r}"
            found.append(fault(name, cause, _advice(config, name)))
        else:
            found += answer.result()
    return found


def _all_of(check: Check) -> list[Finding]:
    return list(check())


def _fault_of(check: str, error: UserError) -> Finding:
    """Returns the error as a fault, whose fix is the error's last sentence."""
    message, stop, fix = str(error).rpartition(". ")
    return fault(check, f"{message}." if stop else fix, fix)


def _advice(config: Config, name: str) -> str:
    if name not in _STORES:
        return "This machine or a store may be overloaded. Look at the log, and try again."
    if getattr(config, setting := _STORES[name][0]):
        return f"Check the server that {variable(setting)} names, and the network to it."
    if name == "sql":
        return "If the home's .sqlite3 files are damaged, `newsrec restore` a backup in a new home."
    return f"Restart `newsrec up`. {config.home / name / 'server.log'} may say what happened."
