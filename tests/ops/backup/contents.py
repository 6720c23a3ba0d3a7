"""What a backup holds, in a form that two can be compared in."""

import orjson

from newsrec.ops.backup.archive import reading

# A restore runs jobs, and each start makes Django's own rows for models that are new.
_RENEWED = {"newsrec_jobrun", "auth_permission", "django_content_type"}


def rows_in(path):
    """By table. JSON is parsed, since PostgreSQL orders its keys in a way of its own."""
    with reading(path) as archive:
        return {
            table: sorted(
                (
                    {name: _parsed(value) for name, value in zip(part["columns"], row, strict=True)}
                    for part in archive.documents(f"{folder}/{table}")
                    for row in part["rows"]
                ),
                key=lambda row: [
                    str(value) for value in row.values() if not isinstance(value, dict)
                ],
            )
            for folder in ("django", "log")
            for table in set(archive.names_in(folder)) - _RENEWED
        } | {"articles": list(archive.documents("mongodb/articles"))}


def _parsed(value):
    is_json = isinstance(value, bytes) and value[:1] in (b"{", b"[")
    return orjson.loads(value) if is_json else value
