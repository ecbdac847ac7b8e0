"""The solver lab: watch a textbook method work, and race it."""

from markupsafe import Markup

from core.games import NAMES, game_named
from core.play import attempts
from core.play.face_down import has_secrets, title_of
from pages.boards import BOARDS
from pages.lab.lab import Lab
from pages.lab.racing import race
from pages.lab.watching import watch
from pages.play.opening import open_game
from pages.web.templates import render
from pages.web.visit import Visit


def view(visit: Visit) -> Markup:
    if not visit.query and (latest := attempts.recent(visit.device, 1)):
        visit.query["game"] = latest[0].game
    attempt, start = open_game(visit, visit.query.pop("game", NAMES[0]))
    naming, game = visit.query, game_named(attempt.game)
    if start:
        visit.query = {"game": game.name} | naming
    lab = Lab(visit, attempt) if len(game.solvers) > 1 else None
    return render(
        "lab/page.html",
        lab=lab,
        body=lab and (race if lab.state.mode == "race" else watch)(lab),
        game=game,
        boards=BOARDS,
        naming=naming,
        start=start,
        title=title_of(attempt),
        has_secrets=has_secrets(attempt),
    )
