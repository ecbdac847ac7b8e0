from markupsafe import Markup
from pydantic import Field

from core.classroom import tables
from core.play import attempts
from core.play.face_down import has_secrets, title_of
from pages.boards import BOARDS
from pages.web.templates import render
from pages.web.visit import TabState, Visit

GAMES_A_PAGE = 30


class State(TabState):
    pages: int = Field(1, ge=1, le=1000)
    deleted: tuple[str, ...] = ()  # in this tab, the latest last


def view(visit: Visit) -> Markup:
    state = visit.state(State)
    most = state.pages * GAMES_A_PAGE
    played, at_tables = attempts.played(visit.device, most + 1), tables.recent_alone(visit.device, most + 1)
    return render(
        "my_games.html",
        visit=visit,
        state=state,
        attempts=played[:most],
        tables=[(saved, tables.game_at(saved)) for saved in at_tables[:most]],
        more=max(len(played), len(at_tables)) > most,
        bests=attempts.personal_bests(visit.device),
        boards=BOARDS,
        has_secrets=has_secrets,
        title_of=title_of,
    )
