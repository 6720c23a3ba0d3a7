"""The key cache: a process's copy of the API keys."""

from newsrec.models import ApiKey
from newsrec.storage import deadlines

_VALID = ApiKey.objects.filter(revoked_at=None)


class KeyCache:
    def __init__(self) -> None:
        self._keys: dict[str, ApiKey] = {}
        self._by_id: dict[int, ApiKey] = {}

    def refresh(self) -> None:
        self._by_id = {key.pk: key for key in _VALID.all()}
        self._keys = {key.digest: key for key in self._by_id.values()}

    def by_id(self, id: int) -> ApiKey | None:
        return self._by_id.get(id) or deadlines.sql(_VALID.filter(pk=id).first)

    def find(self, key: str) -> ApiKey | None:
        """Returns the valid key, if any. One that isn't cached is looked up, so new keys work."""
        digest = ApiKey.digest_of(key)
        return self._keys.get(digest) or deadlines.sql(_VALID.filter(digest=digest).first)
