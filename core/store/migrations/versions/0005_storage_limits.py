"""Who made each short link and receipt, who has given the server key, and a host's choice of address."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "key_holders",
        sa.Column("device", sa.Text(), primary_key=True),
        sa.Column("key_digest", sa.Text(), nullable=False),
    )
    op.add_column("hosts", sa.Column("address", sa.Text()))
    for table in ("short_links", "receipts"):
        op.add_column(table, sa.Column("device", sa.Text()))
        op.create_index(f"ix_{table}_device", table, ["device"])
    op.add_column("receipts", sa.Column("updated", sa.Double(), nullable=False, server_default="0"))
    op.execute(sa.text("UPDATE receipts SET updated = :now").bindparams(now=time.time()))
