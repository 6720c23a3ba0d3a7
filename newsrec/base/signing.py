"""Django's keyed hashes and signatures, without deriving their keys anew for each of a page's."""

from functools import lru_cache
from hmac import HMAC

from django.conf import settings
from django.core import signing
from django.utils.crypto import salted_hmac


def keyed_hash(salt: str, text: str) -> bytes:
    """Returns the digest of `salted_hmac(salt, text, algorithm="sha256")`."""
    hashed = _keyed(salt, str(settings.SECRET_KEY)).copy()
    hashed.update(text.encode())
    return hashed.digest()


class Signer(signing.Signer):
    def __init__(self, salt: str, sep: str = ":") -> None:
        super().__init__(key=str(settings.SECRET_KEY), salt=salt, sep=sep, fallback_keys=[])

    def signature(self, value: str | bytes, key: str | bytes | None = None) -> str:
        hashed = _keyed(f"{self.salt!s}signer", self.key).copy()
        hashed.update(value.encode() if isinstance(value, str) else value)
        return signing.b64_encode(hashed.digest()).decode()


@lru_cache(64)
def _keyed(salt: str, secret: str) -> HMAC:
    return salted_hmac(salt, b"", secret, algorithm="sha256")
