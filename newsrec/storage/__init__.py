"""The stores other than Django's own database: the SQL log, MongoDB and Redis."""


def migrate() -> None:
    """Brings the stores' tables and indexes up to date."""
    from newsrec.storage import mongo
    from newsrec.storage.log import database

    database.migrate()
    mongo.migrate()
