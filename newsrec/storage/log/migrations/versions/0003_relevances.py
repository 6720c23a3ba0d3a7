"""Readers' imported relevances."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "log_relevances",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("reader_id", "kind", "value")),
        sa.Column("relevance", sa.Double, nullable=False),
    )
