"""The modules of an exposure that is a layout."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("log_exposures", sa.Column("modules", sa.JSON))
