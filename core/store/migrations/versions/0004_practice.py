"""An attempt remembers the lesson that it was dealt for."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("practice", sa.JSON()))
