"""Hashes an e-mail address, for where the address itself needn't be kept."""

from django.utils.crypto import salted_hmac


def address_hash(email: str) -> str:
    return salted_hmac("highlights", email, algorithm="sha256").hexdigest()[:32]
