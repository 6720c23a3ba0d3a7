"""Words lists of names, and why an account is suggested, in the reader's language."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from newsrec.models import SocialAccount
from newsrec.social.accounts import name_of


def names(named: Sequence[SocialAccount], count: int = 0) -> str:
    """Returns a phrase such as "A, B and 3 others". `count` is the total, if not all are given."""
    first, count = [name_of(account) for account in named[:2]], max(count, len(named))
    if count == len(first) == 2:
        return _("%(first)s and %(second)s") % {"first": first[0], "second": first[1]}
    listed = _(", ").join(first)
    if not (others := count - len(first)):
        return listed
    words = ngettext("%(names)s and %(count)d other", "%(names)s and %(count)d others", others)
    return words % {"names": listed, "count": others}


def why_suggested(source: str, context: Sequence[SocialAccount], friends: int) -> str:
    match source:
        case "triangles":
            return _("Follows you, and is followed by %s") % names(context, friends)
        case "two_hops":
            return _("Followed by %s") % names(context, friends)
        case "contacts":
            return _("In your contacts")
        case "similar":
            return _("Similar to accounts you follow")
        case _:
            return _("Popular with other readers")
