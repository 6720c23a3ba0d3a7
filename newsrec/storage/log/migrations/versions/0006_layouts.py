"""A layout's modules, the pages asked for by token, and the totals of visitors' reads."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("log_exposures", sa.Column("modules", sa.JSON))
    is_layout = sa.text("modules IS NOT NULL")
    op.create_index(
        "log_exposures_layouts",
        "log_exposures",
        ["time"],
        sqlite_where=is_layout,
        postgresql_where=is_layout,
    )
    by_token = sa.Column("by_token", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("log_exposures", by_token)
    op.create_table(
        "log_visitor_reads",
        sa.Column("article", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("time", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("reads", sa.Integer, nullable=False),
        sa.Column("weight", sa.Double, nullable=False),
        sa.Column("for_trends", sa.Integer, nullable=False),
        sa.Index("log_visitor_reads_by_time", "time"),
    )
