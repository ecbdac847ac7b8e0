"""Receipts for commands, positions for attempts, deleting that can be undone, and a round's best result."""

import hashlib
import json

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "receipts",
        sa.Column("sender", sa.Text(), primary_key=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("refusal", sa.Text()),
    )
    op.add_column("tables", sa.Column("deleted", sa.Double()))
    with op.batch_alter_table("attempts") as attempts:
        attempts.drop_column("cursors")
        attempts.add_column(sa.Column("deal_digest", sa.Text(), nullable=False, server_default=""))
        attempts.add_column(sa.Column("position", sa.BigInteger(), nullable=False, server_default="0"))
        attempts.add_column(sa.Column("last_sender", sa.Text()))
        attempts.add_column(
            sa.Column("last_sender_since", sa.BigInteger(), nullable=False, server_default="0")
        )
        attempts.add_column(sa.Column("earlier_plan", sa.JSON()))
        attempts.add_column(sa.Column("earlier_score", sa.BigInteger()))
        attempts.add_column(sa.Column("plan_to_beat_assisted", sa.Boolean()))
        attempts.add_column(sa.Column("deleted", sa.Double()))
    op.execute("UPDATE attempts SET position = json_array_length(undo) + json_array_length(redo)")
    connection = op.get_bind()
    puzzles = connection.execute(sa.text("SELECT id, instance_text FROM attempts"))
    if digests := [{"id": attempt, "deal": _deal_digest(text)} for attempt, text in puzzles]:
        connection.execute(sa.text("UPDATE attempts SET deal_digest = :deal WHERE id = :id"), digests)


def _deal_digest(instance_text: str) -> str:
    deal = {
        field: value
        for field, value in json.loads(instance_text).items()
        if field not in ("name", "face_down")
    }
    return hashlib.sha256(json.dumps(deal, sort_keys=True).encode()).hexdigest()
