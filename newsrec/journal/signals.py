"""Notes the changes that Django's own views and commands make to the desk's people."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_out
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest

from newsrec.models import Member


@receiver(post_save, sender=User)
@receiver(post_save, sender=Member)
def _person_saved(instance: User | Member, created: bool, update_fields: Any, **_: Any) -> None:
    if not created and update_fields != {"last_login"}:
        from newsrec.journal import notes  # here, so that `--help` loads no store's driver

        notes.person_changed(instance if isinstance(instance, User) else instance.user)


@receiver(user_logged_out)
def _signed_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user and (key := request.session.session_key):
        from newsrec.journal import notes

        notes.signed_out(key)
