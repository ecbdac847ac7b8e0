"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "rooms",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("host_link_digest", sa.Text(), nullable=False),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("code"),
    )
    op.create_table(
        "settings",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "hosts",
        sa.Column("room_code", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["room_code"], ["rooms.code"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("room_code", "device"),
    )
    op.create_table(
        "rounds",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("room_code", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("at_tables", sa.Boolean(), nullable=False),
        sa.Column("ends", sa.Double(), nullable=True),
        sa.Column("revealed", sa.Boolean(), nullable=False),
        sa.Column("optimum", sa.JSON(), nullable=True),
        sa.Column("optimum_claimed", sa.Double(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("instance_text", sa.Text(), nullable=False),
        sa.Column("origin", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["room_code"], ["rooms.code"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("room_code", "number", name="rounds_in_order"),
    )
    op.create_index(op.f("ix_rounds_room_code"), "rounds", ["room_code"], unique=False)
    op.create_table(
        "seats",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("room_code", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.Column("nickname", sa.Text(), nullable=False),
        sa.Column("pass_digest", sa.Text(), nullable=True),
        sa.Column("joined", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["room_code"], ["rooms.code"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_seats_device"), "seats", ["device"], unique=False)
    op.create_index(op.f("ix_seats_room_code"), "seats", ["room_code"], unique=False)
    op.create_table(
        "attempts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.Column("round_id", sa.Text(), nullable=True),
        sa.Column("seat_id", sa.Text(), nullable=True),
        sa.Column("puzzle_digest", sa.Text(), nullable=False),
        sa.Column("plan", sa.JSON(), nullable=False),
        sa.Column("last_legal", sa.JSON(), nullable=True),
        sa.Column("undo", sa.JSON(), nullable=False),
        sa.Column("redo", sa.JSON(), nullable=False),
        sa.Column("cursors", sa.JSON(), nullable=False),
        sa.Column("score", sa.BigInteger(), nullable=True),
        sa.Column("unassisted_best", sa.BigInteger(), nullable=True),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("assisted", sa.Boolean(), nullable=False),
        sa.Column("saw_best", sa.Boolean(), nullable=False),
        sa.Column("par", sa.BigInteger(), nullable=True),
        sa.Column("plan_to_beat", sa.JSON(), nullable=True),
        sa.Column("updated", sa.Double(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("instance_text", sa.Text(), nullable=False),
        sa.Column("origin", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["seat_id"], ["seats.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("round_id", "seat_id", name="one_attempt_a_round"),
    )
    op.create_index(op.f("ix_attempts_device"), "attempts", ["device"], unique=False)
    op.create_index(op.f("ix_attempts_round_id"), "attempts", ["round_id"], unique=False)
    op.create_index(op.f("ix_attempts_seat_id"), "attempts", ["seat_id"], unique=False)
    op.create_table(
        "tables",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.Column("round_id", sa.Text(), nullable=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("deal_text", sa.Text(), nullable=False),
        sa.Column("bot_strength", sa.Text(), nullable=False),
        sa.Column("chairs", sa.JSON(), nullable=False),
        sa.Column("turns_text", sa.Text(), nullable=False),
        sa.Column("sealed", sa.JSON(), nullable=False),
        sa.Column("have_played", sa.JSON(), nullable=False),
        sa.Column("turn_seconds", sa.BigInteger(), nullable=True),
        sa.Column("turn_ends", sa.Double(), nullable=True),
        sa.Column("updated", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_tables_device"), "tables", ["device"], unique=False)
    op.create_index(op.f("ix_tables_round_id"), "tables", ["round_id"], unique=False)
