from markupsafe import Markup

from core.games import game_named
from pages.boards import BOARDS
from pages.web.templates import render
from pages.web.visit import Visit


def view(visit: Visit) -> Markup:
    return render("home.html", boards=BOARDS, game_named=game_named)
