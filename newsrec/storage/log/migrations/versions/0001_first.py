"""The first tables."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    sequence = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "log_article_numbers",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("id", sa.Text, nullable=False, unique=True),
    )
    op.create_table(
        "log_events",
        sa.Column("sequence", sequence, primary_key=True),
        sa.Column("id", sa.Text, nullable=False, unique=True),
        sa.Column("reader_id", sa.Text, nullable=False),
        sa.Column("article", sa.Integer, nullable=False),
        sa.Column("type", sa.SmallInteger, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
        sa.Column("received_at", sa.BigInteger, nullable=False),
        sa.Column("dwell_seconds", sa.Double),
        sa.Column("request_id", sa.Text),
        sa.Column("position", sa.Integer),
        sa.Column("device", sa.Text),
        sa.Column("region", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_index("log_events_by_reader", "log_events", ["reader_id"])
    op.create_index("log_events_by_article", "log_events", ["article", "type", "reader_id"])
    op.create_table(
        "log_exposures",
        sa.Column("sequence", sequence, primary_key=True),
        sa.Column("request_id", sa.Text, nullable=False, unique=True),
        sa.Column("reader_id", sa.Text, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
        sa.Column("page", sa.Text, nullable=False),
        sa.Column("surface", sa.Text),
        sa.Column("device", sa.Text),
        sa.Column("region", sa.Text),
        sa.Column("restarted", sa.Boolean, nullable=False),
        sa.Column("policy", sa.Text, nullable=False),
        sa.Column("arms", sa.JSON, nullable=False),
        sa.Column("items", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("log_exposures_by_reader", "log_exposures", ["reader_id", "time"])
    op.create_table(
        "log_erasures",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("time", sa.BigInteger, nullable=False),
    )
    op.create_index("log_erasures_by_time", "log_erasures", ["time"])
    salt = op.create_table("log_salt", sa.Column("value", sa.Text, primary_key=True))
    op.bulk_insert(salt, [{"value": secrets.token_hex(16)}])
