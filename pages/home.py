from markupsafe import Markup

from core.play import progress
from core.play.daily import streak
from pages.boards import BOARDS
from pages.web.templates import render
from pages.web.visit import Visit


def view(visit: Visit) -> Markup:
    ladders = {game: progress.ladder(visit.device, game) for game in BOARDS}
    streaks = {game: streak(visit.device, game, visit.caller.zone, visit.today) for game in BOARDS}
    return render("home.html", boards=BOARDS, ladders=ladders, streaks=streaks, next_rung=progress.next_rung)
