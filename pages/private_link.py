"""The private link's part of My games: showing this browser's link, and opening another's."""

from markupsafe import Markup

from core.classroom import identity
from core.contract.errors import InvalidInput, TooMany
from core.hosting.limits import WRONG_CODES
from core.store.database import reading
from pages.web.templates import render
from pages.web.visit import TabState, Visit


class State(TabState):
    shown_secret: str | None = None
    opened_link: str | None = None  # tab.js puts it here, and takes it out of the address bar
    is_replacing: bool = False
    is_replaced: bool = False


def panel(visit: Visit) -> Markup:
    state, secret = visit.state(State), identity.link_secret(visit.token)
    if state.opened_link:
        return _opened(visit, state.opened_link)
    link = f"{visit.public_link('my-games')}#private={secret}" if state.shown_secret == secret else None
    return render("private_link.html", state=state, secret=secret, link=link, is_private=visit.is_private)


def _opened(visit: Visit, link: str) -> Markup:
    """It asks first, or a stranger's link would give them all that this browser has."""
    with reading() as session:
        try:
            WRONG_CODES.spend(visit.caller, 0)
            owner = identity.owner_of_link(session, visit.caller, link)
        except (InvalidInput, TooMany) as fault:
            return render("opened_link.html", fault=str(fault))
        theirs, ours = (identity.belongings(session, device) for device in (owner, visit.device))
    return render(
        "opened_link.html", fault=None, link=link, is_ours=owner == visit.device, theirs=theirs, ours=ours
    )
