"""Browsers that have shown or opened a private link."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "browsers",
        sa.Column("token_digest", sa.Text(), primary_key=True),
        sa.Column("device", sa.Text(), nullable=False, index=True),
        sa.Column("link_digest", sa.Text(), index=True),
        sa.Column("link_number", sa.BigInteger(), nullable=False),
    )
