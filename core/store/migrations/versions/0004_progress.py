"""The lesson that an attempt was dealt for, its first result, who sent its challenge, and short links."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("practice", sa.JSON()))
    op.add_column("attempts", sa.Column("plan_to_beat_sender", sa.Text()))
    op.add_column("attempts", sa.Column("first_result", sa.BigInteger()))
    op.add_column("attempts", sa.Column("first_result_at", sa.Double()))
    op.create_index("ix_attempts_deal_digest", "attempts", ["deal_digest"])
    # Earlier games did not keep their first result, and their best is the nearest to it.
    op.execute(
        "UPDATE attempts SET first_result = unassisted_best, first_result_at = updated"
        " WHERE device IS NOT NULL AND unassisted_best IS NOT NULL AND (finished OR saw_best)"
    )
    op.create_table(
        "short_links",
        sa.Column("code", sa.Text(), primary_key=True),
        sa.Column("source", sa.JSON(), nullable=False),
    )
