"""Events' crowd weights, and how far an import moved them. Stored ones count in full."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("log_events", sa.Column("weight", sa.Double, nullable=False, server_default="1"))
    op.add_column("log_events", sa.Column("network", sa.Integer))
    op.add_column("log_events", sa.Column("shift", sa.BigInteger))
    discounted = sa.text("weight < 1")
    op.create_index(
        "log_events_discounted",
        "log_events",
        ["article", "type"],
        sqlite_where=discounted,
        postgresql_where=discounted,
    )
