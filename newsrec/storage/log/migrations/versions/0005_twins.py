"""The number that a twin's id stands for, once it has been joined into another article."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("log_article_numbers", sa.Column("joined_to", sa.Integer))
