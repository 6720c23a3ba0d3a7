"""Django's keyed hashes and signatures, without deriving their keys anew for each of a page's."""

from functools import lru_cache
from hmac import HMAC

from django.conf import settings
from django.core import signing
from django.utils.crypto import salted_hmac


def keyed_hash(salt: str, text: str) -> bytes:
    """Returns the digest of `salted_hmac(salt, text, algorithm="sha256")`."""
    return _digest(salt, str(settings.SECRET_KEY), text)


class Signer(signing.Signer):
    def __init__(self, salt: str, sep: str = ":") -> None:
        super().__init__(key=str(settings.SECRET_KEY), salt=salt, sep=sep, fallback_keys=[])

    def signature(self, value: str | bytes, key: str | bytes | None = None) -> str:
        return signing.b64_encode(_digest(f"{self.salt!s}signer", self.key, value)).decode()


def _digest(salt: str, secret: str | bytes, value: str | bytes) -> bytes:
    hashed = _keyed(salt, secret).copy()
    hashed.update(value.encode() if isinstance(value, str) else value)
    return hashed.digest()


@lru_cache(64)
def _keyed(salt: str, secret: str | bytes) -> HMAC:
    return salted_hmac(salt, b"", secret, algorithm="sha256")
