"""A process's copy of the API keys."""

from newsrec.models import ApiKey

_VALID = ApiKey.objects.filter(revoked_at=None)


class KeyRing:
    def __init__(self) -> None:
        self._roles: dict[str, str] = {}

    def refresh(self) -> None:
        self._roles = dict(_VALID.values_list("digest", "role"))

    def role_of(self, key: str) -> str | None:
        """An unknown key is looked up, so that a new one works at once."""
        digest = ApiKey.digest_of(key)
        known = self._roles.get(digest)
        return known or _VALID.filter(digest=digest).values_list("role", flat=True).first()
