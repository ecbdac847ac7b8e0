"""A seat at a table: the company board, a sealed step, and who bid what last turn."""

import time
from collections.abc import Mapping

from markupsafe import Markup

from core.classroom import tables
from core.games import game_of
from core.games.management.bots import BOTS
from core.i18n import N_, _
from core.store.records import SavedTable
from pages.boards import BOARDS
from pages.boards.contract import BoardState, Scene
from pages.web.templates import render
from pages.web.visit import Visit

BEST_REPLY = N_("Best is your best reply to what the others really did.")
RULES = (
    N_(
        "Everyone chooses at once, in secret. Each market serves the lowest ask first, until its volume is used up."
    ),
    N_(
        "Research chips and flyers make your ask count as lower, and you are still paid all of it. Chips stay; flyers last for one sale."
    ),
    N_(
        "Equal asks are served in seat order, from a different seat each turn. If time runs out, a bot moves for you."
    ),
    N_("Your score is your cash at the end, less each employee's settlement. Unsold stock is worth nothing."),
)


def chair(visit: Visit, saved: SavedTable, player: str, nicknames: Mapping[str, str]) -> Markup:
    own, game, panel = saved.chairs.index(player), tables.game_at(saved), visit.state(BoardState).panel
    instance, sealed = tables.instance_at(saved, own), saved.sealed.get(str(own))
    return render(
        "room/table.html",
        visit=visit,
        saved=saved,
        game=game,
        chair=own,
        names=_names(saved, nicknames),
        waiting=[sitter and str(index) not in saved.sealed for index, sitter in enumerate(saved.chairs)],
        bids=bids(saved, nicknames, own),
        seconds_left=saved.turn_ends and saved.turn_ends - time.time(),
        sealed=sealed and game_of(instance).describe(instance, sealed),
        drawing=BOARDS[instance.game].play(Scene(instance, game.plan(own), panel, sealed, at_table=True)),
        panel=panel,
        rules=RULES,
        missed_a_turn=game.turn - 1 in saved.bot_turns.get(str(own), ()),
    )


def bids(saved: SavedTable, nicknames: Mapping[str, str], own: int | None = None) -> Markup:
    return render("room/bids.html", game=tables.game_at(saved), names=_names(saved, nicknames), chair=own)


def bot_titles() -> dict[str, str]:
    return {name: _(bot.title) for name, bot in BOTS.items()}


def _names(saved: SavedTable, nicknames: Mapping[str, str]) -> list[str]:
    return [
        nicknames.get(sitter) or _("Bot {number}", number=index)
        for index, sitter in enumerate(saved.chairs, 1)
    ]
