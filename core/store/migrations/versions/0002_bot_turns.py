"""A table remembers the turns that a bot played for a player."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("tables", sa.Column("bot_turns", sa.JSON(), nullable=False, server_default="{}"))
