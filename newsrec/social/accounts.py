"""Finds accounts by id and by number, and numbers those that are new."""

from collections.abc import Collection, Iterable

from django.utils.translation import gettext as _

from newsrec.base.parts import in_parts
from newsrec.models import SocialAccount
from newsrec.storage import sql
from newsrec_core.byline import Byline, canonical


def find(account_id: str) -> SocialAccount | None:
    return SocialAccount.objects.filter(id=canonical(account_id)).first()


def numbers_of(account_ids: Iterable[str]) -> dict[str, int]:
    """Returns the numbers of the accounts that exist, keyed by canonical id."""
    found: dict[str, int] = {}
    for part in in_parts({canonical(id) for id in account_ids}):
        statement = f"SELECT id, number FROM newsrec_socialaccount WHERE id IN {sql.marks(part)}"
        found.update(sql.rows(statement, *part))
    return found


def enrol(account_ids: Collection[str]) -> dict[str, int]:
    """Returns `numbers_of` these ids, creating missing accounts. A byline keeps its first name."""
    numbers = numbers_of(account_ids)
    new = {canonical(id): Byline.of(id) for id in account_ids if canonical(id) not in numbers}
    named = [(id, byline.name if byline else "") for id, byline in sorted(new.items())]
    sql.insert_new(SocialAccount, ("id", "name"), named)
    return numbers | numbers_of(new)


def enrolled(account_id: str) -> SocialAccount:
    return find(account_id) or SocialAccount.objects.get(pk=enrol([account_id]).popitem()[1])


def by_number(numbers: Iterable[int]) -> dict[int, SocialAccount]:
    found = sql.among(SocialAccount.objects.all(), "number", set(numbers))
    return {account.number: account for account in found}


def is_byline(column: str) -> str:
    """Returns a SQL condition that the id in this column is an author's or a publisher's."""
    return f"(SUBSTR({column}, 1, 7) = 'author:' OR SUBSTR({column}, 1, 10) = 'publisher:')"


def name_of(account: SocialAccount) -> str:
    """Returns an account's display name: never a reader's id, which may be an address or secret."""
    return account.name or _("Reader %d") % account.number
