"""Puts counts into English, for commands, jobs and the desk. Readers' pages use `ngettext`."""


def counted(count: int, one: str, many: str = "") -> str:
    """Returns "1 article" or "2,000 articles". Give `many` where adding an s won't do."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
