"""The cookie by which a browser shows that it has signed in to an account before.

It grants no access, and outlasts signing out. It only gives the browser its own limit on attempts,
which no stranger can use up. OWASP calls this a device cookie.
"""

import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from newsrec.web.cookies import cookie_name, set_cookie

LINK_OPTION = "browser"  # in a query, a token counts as it does in the cookie
_SALT = "newsrec.known_browser"
_MOST_ACCOUNTS = 5


def new_token(user: AbstractBaseUser) -> str:
    """Returns a token that names nobody, and is good until the account's password changes."""
    return _signed(secrets.token_hex(8), user)


def token_of(request: HttpRequest, user: AbstractBaseUser | None) -> str | None:
    """Returns the browser's token for this account, or None if it has none."""
    tokens = [request.GET.get(LINK_OPTION, ""), *_in_cookie(request)]
    return next((token for token in tokens if user and _is_for(token, user)), None)


def remember(request: HttpRequest, response: HttpResponse, user: AbstractBaseUser) -> None:
    """Gives a token to a browser that has just proved the account to be its own."""
    others = [token for token in _in_cookie(request) if not _is_for(token, user)]
    tokens = [new_token(user), *others][:_MOST_ACCOUNTS]
    set_cookie(response, cookie_name("browser"), ".".join(tokens))


def _in_cookie(request: HttpRequest) -> list[str]:
    tokens = request.COOKIES.get(cookie_name("browser"), "").split(".")
    return [token for token in tokens[:_MOST_ACCOUNTS] if token]


def _is_for(token: str, user: AbstractBaseUser) -> bool:
    return constant_time_compare(token, _signed(token.partition("-")[0], user))


def _signed(nonce: str, user: AbstractBaseUser) -> str:
    # With the password's hash, or whoever once knew it could keep a store of tokens to guess with.
    signed = f"{nonce} {user._meta.label} {user.pk} {user.password}"
    return f"{nonce}-{salted_hmac(_SALT, signed, algorithm='sha256').hexdigest()[:32]}"
