"""A seat at a table: the company board, a sealed step, and who bid what last turn."""

import time
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from core.classroom import tables
from core.contract.errors import Gone, IllegalStep, InvalidInput, ParlourError
from core.games import game_of
from core.i18n import N_, _
from core.play import solver_jobs as coach
from core.play.moves import Move
from core.store.records import SavedTable
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.contract import Scene
from pages.parts.play.comparison import Comparison, show_comparison
from pages.parts.play.desk import Desk, desk_for
from pages.parts.play.solving import POLL_SECONDS, Waiting, solver_user
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render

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


def take(moves: Sequence[Move], saved: SavedTable, player: str, desk: Desk) -> SavedTable:
    for move in moves:
        if move.kind == "play":
            try:
                saved = tables.choose(saved.id, player, move.stamp, move.value)
            except (IllegalStep, InvalidInput) as fault:
                desk.refusal = fault.reason
    return tables.keep_time(saved)


def drawn(saved: SavedTable, player: str, names: Mapping[str, str], desk: Desk) -> Markup:
    chair, game = saved.chairs.index(player), tables.game_at(saved)
    instance, sealed = tables.instance_at(saved, chair), saved.sealed.get(str(chair))
    return render(
        "classroom/table.html",
        saved=saved,
        game=game,
        chair=chair,
        instance=instance,
        names=[
            names.get(sitter) or _("Bot {number}", number=index + 1)
            for index, sitter in enumerate(saved.chairs)
        ],
        waiting=[
            sitter in names and str(index) not in saved.sealed for index, sitter in enumerate(saved.chairs)
        ],
        seconds_left=saved.turn_ends and saved.turn_ends - time.time(),
        sealed=sealed and game_of(instance).describe(instance, sealed),
        drawing=BOARDS[instance.game].play(
            Scene(instance, game.plan(chair), desk.view | {"at_table": True}, sealed)
        ),
        desk=desk,
        rules=RULES,
        missed_a_turn=game.turn - 1 in saved.bot_turns.get(str(chair), ()),
    )


def play_bots(table_id: str) -> None:
    device = visitor.device()
    saved = next(iter(tables.recent_alone(device, 1, id=table_id)), None)
    if saved is None:
        raise Gone(_("This game has been deleted."))
    desk, key = desk_for(saved.id), f"table-{saved.id}"
    with receiving(key) as moves:
        desk.look(moves)
        saved = take(moves, saved, device, desk)
    instance, plan = tables.instance_at(saved, 0), tables.game_at(saved).plan(0)
    for move in moves[-1:]:
        if move.kind == "optimize" and tables.game_at(saved).finished:
            try:
                desk.screen = Waiting(coach.best_plan(solver_user(), instance, near=plan))
            except ParlourError as fault:
                desk.refusal = str(fault)
        elif move.kind == "back":
            desk.screen = None
    if isinstance(desk.screen, Waiting) and (best := desk.screen.answer()):
        desk.screen = Comparison(
            instance, plan, best, [_("Best is your best reply to what the others really did.")]
        )
    if isinstance(desk.screen, Comparison):
        show_comparison(desk.screen, key, back=_("Back to my game"))
    else:
        surface(
            key, drawn(saved, device, {device: _("You")}, desk), poll_seconds=desk.screen and POLL_SECONDS
        )
