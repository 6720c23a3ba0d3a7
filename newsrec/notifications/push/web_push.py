"""Web Push: the request of RFC 8030, encrypted by RFC 8291, and signed by RFC 8292."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache
from ipaddress import ip_address, ip_network

import http_ece
import httpx
import orjson
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac
from py_vapid import Vapid02

from newsrec.base.config import config
from newsrec.base.errors import UserError
from newsrec.fetcher.fetch import Request, checked_url
from newsrec.models import PushSubscription
from newsrec.notifications.push.contact import contact
from newsrec_core.time import HOUR, SECOND

ENDPOINT_LENGTH = 2000
MOST_BYTES = 3993  # of a message, so that its body is within the 4,096 that every service takes
KEPT_SECONDS = 6 * 3600  # by the service, for a browser that is offline
_TOKEN_HOURS = 12  # a service may refuse more than 24
_CURVE = ec.SECP256R1()


def public_key() -> str:
    """Returns the `applicationServerKey` that a browser subscribes with."""
    point = _signing_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def check(endpoint: str, p256dh: str, auth: str) -> None:
    """Raises a UserError unless this is a subscription that can be sent to."""
    try:
        url = checked_url(endpoint)
    except UserError as error:
        raise UserError(f"The endpoint {error}.") from None
    if not endpoint.isascii():  # its bytes might not fit in PostgreSQL's index
        raise UserError("The endpoint must be percent-encoded, as browsers give it.")
    if ":" in url.host or not (url.scheme == "https" or _is_on_an_allowed_network(url.host)):
        raise UserError("The endpoint must be an https address, with a name or an IPv4 address.")
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, _decoded(p256dh))
        sizes = len(_decoded(p256dh)), len(_decoded(auth))
    except ValueError:
        sizes = 0, 0
    if sizes != (65, 16):
        raise UserError("The keys must be a P-256 point and 16 bytes, both in base64url.")


def request(to: PushSubscription, message: dict[str, str], urgent: bool, now: int) -> Request:
    url = httpx.URL(to.endpoint)
    origin = f"{url.scheme}://{url.netloc.decode()}"
    headers = {
        "Authorization": _authorization(origin, contact(config()), now // HOUR),
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(KEPT_SECONDS),
        "Urgency": "high" if urgent else "normal",
    }
    return Request(to.endpoint, headers, encrypted(orjson.dumps(message), to.p256dh, to.auth))


def encrypted(
    plain: bytes,
    p256dh: str,
    auth: str,
    key: ec.EllipticCurvePrivateKey | None = None,
    salt: bytes | None = None,
) -> bytes:
    """Encrypts a message for one browser, with a new key and salt unless they are given."""
    key, theirs, secret = key or ec.generate_private_key(_CURVE), _decoded(p256dh), _decoded(auth)
    return bytes(http_ece.encrypt(plain, salt, private_key=key, dh=theirs, auth_secret=secret))


@lru_cache(256)
def _authorization(origin: str, subject: str, hour: int) -> str:
    """Returns the VAPID header. One token serves an origin for an hour, as services ask."""
    claims = {
        "aud": origin,
        "exp": (hour + _TOKEN_HOURS) * HOUR // SECOND,
        "sub": subject,
    }
    return str(Vapid02(_signing_key(), {"no-strict": True}).sign(claims)["Authorization"])


def _signing_key() -> ec.EllipticCurvePrivateKey:
    """Derives the VAPID key from the site's secret, so that there is no second secret to keep."""
    digest = salted_hmac("newsrec.push.vapid.1", "", algorithm="sha512").digest()
    return ec.derive_private_key(1 + int.from_bytes(digest) % (_CURVE.group_order - 1), _CURVE)


def _is_on_an_allowed_network(host: str) -> bool:
    networks = (ip_network(each, strict=False) for each in config().fetch_private_networks)
    try:
        return any(ip_address(host) in network for network in networks)
    except ValueError:
        return False


def _decoded(text: str) -> bytes:
    return urlsafe_b64decode(text + "==")
