"""The responses to forms that were carried out, kept in Redis for a second press.

One may hold a new password or a session's cookie. So it is encrypted with a key that is derived
from the request, which is not stored. While Redis is down, nothing is kept or found.
"""

import base64
import pickle
from collections.abc import Iterable
from contextlib import suppress

from cryptography.fernet import Fernet
from django.http import HttpResponse
from django.utils.crypto import salted_hmac
from redis import RedisError

from newsrec.storage import redis


def keep(requests: Iterable[str], response: HttpResponse, lifetime: int) -> None:
    pickled = pickle.dumps(response)
    with suppress(RedisError):
        for request in requests:
            redis.client().set(_key(request), _cipher(request).encrypt(pickled), px=lifetime)


def find(request: str) -> HttpResponse | None:
    with suppress(RedisError):
        if encrypted := redis.client().get(_key(request)):
            # Fernet authenticates, so only what `keep` wrote is unpickled.
            response: HttpResponse = pickle.loads(_cipher(request).decrypt(encrypted))
            return response
    return None


def _key(request: str) -> str:
    return redis.key("forms", salted_hmac("newsrec.web.forms.key", request).hexdigest())


def _cipher(request: str) -> Fernet:
    secret = salted_hmac("newsrec.web.forms.cipher", request, algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(secret))
