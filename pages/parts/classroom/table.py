"""A seat at a table: the company board, a sealed step, and who bid what last turn."""

import time
from collections.abc import Mapping, Sequence

from markupsafe import Markup

from core import coach
from core.classroom import tables
from core.errors import IllegalStep, InvalidInput
from core.games import game_of
from core.i18n import _
from core.moves import Move
from core.store.records import SavedTable
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.contract import Scene
from pages.parts.play.comparison import Comparison, show_comparison
from pages.parts.play.desk import Desk, desk_for
from pages.parts.play.solving import POLL_SECONDS, Waiting, solver_user
from pages.parts.web.surface import receiving, surface
from pages.parts.web.templates import render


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
        board=BOARDS[instance.game],
    )


def play_bots() -> None:
    device = visitor.device()
    saved = tables.latest_alone(device)
    assert saved is not None
    desk, key = desk_for(saved.id), f"table-{saved.id}"
    with receiving(key) as moves:
        desk.look(moves)
        saved = take(moves, saved, device, desk)
    instance, plan = tables.instance_at(saved, 0), tables.game_at(saved).plan(0)
    for move in moves[-1:]:
        if move.kind == "optimize" and tables.game_at(saved).finished:
            desk.screen = Waiting(coach.best_plan(solver_user(), instance, near=plan))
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
