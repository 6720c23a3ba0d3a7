"""Who was merged into whom, so that an erasure covers a reader's earlier ids."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "log_merges",
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("heir", sa.Text, nullable=False),
        sa.Column("time", sa.BigInteger, nullable=False),
    )
    for column in ("digest", "heir", "time"):
        op.create_index(f"log_merges_by_{column}", "log_merges", [column])
