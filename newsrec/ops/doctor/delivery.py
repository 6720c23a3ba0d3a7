"""Checks that push can reach browsers. They ask no push service."""

from collections.abc import Iterator

from django.db.models import Count, Q

from newsrec.base import clock
from newsrec.base.config import Config
from newsrec.models import PushSubscription
from newsrec.notifications.push.contact import public_contact
from newsrec.ops.doctor.findings import Finding, fault, ok, warning
from newsrec_core.time import DAY

_SET_A_CONTACT = "Set NEWSREC_PUBLIC_URL or NEWSREC_MAIL_FROM to an address at your own domain."


def examine(config: Config) -> Iterator[Finding]:
    yield _contact(config)
    yield from _refusals()


def _contact(config: Config) -> Finding:
    if contact := public_contact(config):
        return ok("push", f"Push services are given {contact} as the contact.")
    message = "Safari can get no push, since Apple refuses a contact with no public domain name."
    if PushSubscription.objects.exists():
        return fault("push", message, _SET_A_CONTACT)
    if config.public_url or config.trusted_proxies:
        return warning("push", message, _SET_A_CONTACT)
    return ok("push", "No browser has asked for it. Safari will need NEWSREC_PUBLIC_URL set.")


def _refusals() -> Iterator[Finding]:
    lately = Count("pk", filter=Q(refused_at__gt=clock.now() - DAY))
    hosts = PushSubscription.objects.values("host").annotate(total=Count("pk"), refused=lately)
    for host, total, refused in hosts.filter(refused__gt=0).values_list("host", "total", "refused"):
        message = f"{host} refuses the site's signature, for {refused:,} of {total:,} browsers."
        fix = (
            "Check the contact and this machine's clock. "
            "If the site's secret has changed, put it back, or those browsers must subscribe again."
        )
        yield (fault if refused == total else warning)("push", message, fix)
