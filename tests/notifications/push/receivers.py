"""A browser's side of Web Push, written without the sender's libraries."""

import json
import os
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

CURVE = ec.SECP256R1()


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(text + "==")


class Browser:
    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(CURVE), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": encoded(self._point), "auth": encoded(self._auth)}
        self.subscription = {"endpoint": endpoint, "expirationTime": None, "keys": keys}

    def read(self, body):
        salt, sender, record = body[:16], body[21:86], body[86:]
        theirs = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender)
        info = b"WebPush: info\0" + self._point + sender
        secret = HKDF(SHA256(), 32, self._auth, info).derive(self._key.exchange(ec.ECDH(), theirs))
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")[:-1])


def verified_claims(authorization, public_key):
    token, key = re.fullmatch(r"vapid t=(\S+?), ?k=(\S+)", authorization).groups()
    signed, _, signature = token.rpartition(".")
    halves = (int.from_bytes(half) for half in (decoded(signature)[:32], decoded(signature)[32:]))
    ec.EllipticCurvePublicKey.from_encoded_point(CURVE, decoded(key)).verify(
        encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256())
    )
    header, claims = (json.loads(decoded(part)) for part in signed.split("."))
    assert (key, header["alg"]) == (public_key, "ES256")
    return claims
