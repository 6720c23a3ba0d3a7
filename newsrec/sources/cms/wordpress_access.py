"""Tells from the marks of membership plug-ins whether a WordPress post is for members only."""

import re

from newsrec.sources.cms.posts import Post, list_at, text_at

# The custom fields that restrict a post, each with the values that do.
_RESTRICTING = {
    "_jetpack_newsletter_access": re.compile("subscribers"),
    "_jetpack_memberships_contains_paywalled_content": re.compile("^(1|True)$"),
    "_jetpack_memberships_contains_paid_content": re.compile("^(1|True)$"),
    "_issuem_leaky_paywall_visibility": re.compile('"visibility_type";s:[0-9]+:"only(always)?"'),
    "_members_access_role": re.compile(r"\w"),
    "_wpmem_block": re.compile("^[12]$"),  # WP-Members
    "_is_paid": re.compile("^(1|on|True)$"),  # Restrict Content, as are the next two
    "rcp_subscription_level": re.compile("^(any|a:[1-9])"),
    "rcp_access_level": re.compile("^[1-9]"),
}
_OPENING = {
    "_jetpack_newsletter_access": "everybody",
    "_wpmem_block": "0",
    "_wc_memberships_force_public": "yes",
}
FIELDS = frozenset({*_RESTRICTING, *_OPENING})

# Of Paid Memberships Pro, Restrict Content and WooCommerce Memberships.
_RESTRICTED_CLASSES = {"pmpro-level-required", "rcp-is-restricted", "membership-content"}
_ADMITTED_CLASSES = {"pmpro-has-access", "rcp-can-access", "access-granted"}
# Where the members' part begins in the stored text.
_BLOCK = re.compile(r"<!-- wp:(?:jetpack/paywall|premium-content/container|pmpro/membership)\s")
_SHORTCODE = re.compile(
    r"\[(restrict|membership|mepr-active|wcm_restrict|members_access|members_logged_in"
    r"|wpmem_logged_in|swpm_protected|um_loggedin|s2If)[\s\]]"
)
# What a visitor is shown in its place.
_NOTICE = re.compile(
    r"""class=["'][^"'<>]*?(?:pmpro_content_message|rcp_restricted|mepr-unauthorized-message"""
    r"|wc-memberships-content-restricted-message|leaky_paywall_message|jetpack-subscriber-paywall)"
)


def access_of(post: Post) -> str:
    """Returns `paywall` or `free` if the post's marks say so, and otherwise "".

    newsrec's own plug-in may say either as `access`. Any mark of a paywall wins.
    """
    fields, own = post.get("meta"), text_at(post, "access")
    fields = fields if isinstance(fields, dict) else {}
    said = {name: str(fields[name]) for name in FIELDS & fields.keys()}
    texts = (text_at(post, "content", form) for form in ("raw", "rendered"))
    is_restricted = any(value.search(said.get(name, "")) for name, value in _RESTRICTING.items())
    if own == "paywall" or is_restricted or any(_wall_in(text) is not None for text in texts):
        return "paywall"
    if _RESTRICTED_CLASSES & _classes(post) and said.get("_wc_memberships_force_public") != "yes":
        return "paywall"
    return "free" if own == "free" or said.items() & _OPENING.items() else ""


def is_rendered_whole(post: Post) -> bool:
    """Says whether whoever asked for a members' post was given all its text."""
    is_walled = _wall_in(text_at(post, "content", "rendered")) is not None
    return bool(_ADMITTED_CLASSES & _classes(post)) and not is_walled


def public_part(markup: str, otherwise: str = "") -> str:
    """Returns what comes before the wall in a members' post, or `otherwise` if no wall shows."""
    return otherwise if (wall := _wall_in(markup)) is None else markup[:wall]


def _wall_in(markup: str) -> int | None:
    walls = [found.start()] if (found := _BLOCK.search(markup)) else []
    if (found := _SHORTCODE.search(markup)) and f"[/{found[1]}]" in markup:
        walls.append(found.start())
    if found := _NOTICE.search(markup):
        walls.append(max(markup.rfind("<", 0, found.start()), 0))
    return min(walls, default=None)


def _classes(post: Post) -> set[str]:
    return set(map(str, list_at(post, "class_list")))
