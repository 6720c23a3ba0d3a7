from django.core import signing
from django.utils.crypto import salted_hmac

from newsrec.base.signing import Signer, keyed_hash


def test_what_django_signed_or_hashed_still_holds(settings):
    for settings.SECRET_KEY in ("one secret", "another"):
        assert Signer("salt").sign("Zoë") == signing.Signer(salt="salt").sign("Zoë")
        assert keyed_hash("salt", "Zoë") == salted_hmac("salt", "Zoë", algorithm="sha256").digest()
