"""The stores other than Django's own database."""


def migrate() -> None:
    """Bring the stores' tables and indexes up to date."""
