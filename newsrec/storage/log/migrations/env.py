"""Alembic runs this, with the connection that `database.migrate` gave it."""

from alembic import context

from newsrec.storage.log.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
