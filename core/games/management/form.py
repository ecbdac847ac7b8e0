"""The management game's form: the company's figures, and tables of products, markets and cards."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from core.games.management.game import GAME
from core.games.management.instance import MAX_CARDS, MAX_MARKETS, MAX_PRODUCTS
from core.i18n import N_, _
from core.sheets.columns import Column
from core.sheets.form import NAME, Draft, Fault, Form, Group, Json, Place
from core.sheets.tables import Table

ROLE = {
    "cost": N_("Cost"),
    "settlement": N_("Settlement"),
    "power": N_("Power"),
    "max": N_("At most"),
    "per_turn": N_("Per turn"),
}
AID = {"cost": N_("Cost"), "max": N_("At most"), "edge": N_("Edge")}
KINDS = {
    "closed": N_("Closed"),
    "fee": N_("Fee"),
    "spoil": N_("Spoilage"),
    "price": N_("Price"),
    "rival": N_("Rival"),
}
TURN = Column("turn", N_("Turn"), required=True)

PRODUCTS = Table(
    "products",
    N_("Products"),
    N_("An empty supply means no limit."),
    (
        Column("name", N_("Product"), is_number=False, required=True, synonyms=(N_("Name"),)),
        Column("cost", N_("Cost"), required=True),
        Column("supply", N_("Supply")),
    ),
    MAX_PRODUCTS,
    named_by=("name",),
    row_faults_at="name",
)
MARKETS = Table(
    "markets",
    N_("Markets"),
    N_("An empty volume means no limit."),
    (
        Column("region", N_("Region"), is_number=False, required=True),
        Column("product", N_("Product"), is_number=False, required=True),
        Column("price", N_("Price"), required=True),
        Column("volume", N_("Volume")),
    ),
    MAX_MARKETS,
    named_by=("region", "product"),
    row_faults_at="region",
)
CARDS = Table(
    "cards",
    N_("Cards"),
    N_("Fee: amount. Spoilage: product, units. Price: product, change. Rival: region, product, bid, units."),
    (
        TURN,
        Column("kind", N_("Kind"), is_number=False, required=True, choices=KINDS),
        Column("region", N_("Region"), is_number=False),
        Column("product", N_("Product"), is_number=False),
        Column("bid", N_("Bid")),
        Column("units", N_("Units")),
        Column("change", N_("Change")),
        Column("amount", N_("Amount")),
    ),
    MAX_CARDS,
    named_by=("kind",),
    row_faults_at="kind",
    needs_a_row=False,
)


def _group(key: str, title: str, labels: Mapping[str, str], advice: str = "") -> Group:
    return Group(title, tuple(Column(f"{key}.{name}", label) for name, label in labels.items()), advice)


class ManagementForm(Form):
    game = GAME
    groups = (
        Group(
            N_("Company"),
            (
                NAME,
                Column("turns", N_("Turns")),
                Column("funds", N_("Starting funds")),
                Column("storage", N_("Storage")),
                Column(
                    "face_down", N_("Cards"), False, choices={"up": N_("Face up"), "down": N_("Face down")}
                ),
            ),
            N_("An empty storage means no limit."),
        ),
        _group("part_time", N_("Part-timers"), ROLE),
        _group("full_time", N_("Full-timers"), ROLE),
        _group("research", N_("Research"), AID, N_("Leave all three empty for none.")),
        _group("flyers", N_("Flyers"), AID, N_("Leave all three empty for none.")),
    )
    tables: ClassVar = {table.key: table for table in (PRODUCTS, MARKETS, CARDS)}
    trim_label = N_("Remove the cards after the last turn")
    group_faults_at: ClassVar = {"part_time": "part_time.power"}

    def to_form(self, data: Json) -> Json:
        return data | {"face_down": "down" if data["face_down"] else "up"}

    def from_form(self, data: Json) -> Json:
        unused = {aid: None for aid in ("research", "flyers") if set(data[aid].values()) == {None}}
        return data | unused | {"face_down": data["face_down"] == "down"}

    def own_faults(self, draft: Draft) -> Iterator[Fault]:
        for row, turn in _late_cards(draft).items():
            cause = _(
                "the last turn is {last}, so there is no turn {turn}", last=draft.number("turns"), turn=turn
            )
            yield Fault(Place("cards", row, "turn"), cause, is_overhang=True)

    def trim(self, draft: Draft) -> None:
        late = _late_cards(draft)
        draft.tables["cards"] = [cells for row, cells in enumerate(draft.tables["cards"]) if row not in late]


def _late_cards(draft: Draft) -> dict[int, int]:
    """The turn of each card that comes after the last turn, by its row."""
    last = draft.number("turns") or 0
    turns = enumerate(TURN.understood(cells[0]) for cells in draft.tables["cards"])
    return {row: turn for row, turn in turns if isinstance(turn, int) and turn > last > 0}


FORM = ManagementForm()
