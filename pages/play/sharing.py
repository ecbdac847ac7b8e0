"""Share: a link to the puzzle, its files, and files to open."""

from markupsafe import Markup

from core.contract.errors import InvalidInput
from core.puzzles import links
from core.puzzles.files import to_text
from core.store.records import Attempt
from pages.web.templates import render
from pages.web.visit import Download, TabState, Visit


class ShareState(TabState):
    with_plan: bool = False


def share(visit: Visit, attempt: Attempt, shows_cards: bool) -> Markup | Download:
    files = {"plan": attempt.legal_plan} | ({"puzzle": attempt.instance.to_json()} if shows_cards else {})
    if (kind := visit.query.get("file", "")) in files:
        return Download(f"{attempt.game}-{kind}.json", to_text(files[kind]).encode())
    with_plan = visit.state(ShareState).with_plan and bool(attempt.legal_plan)
    link = fault = None
    if shows_cards:
        try:
            token = links.pack(attempt.instance, attempt.legal_plan if with_plan else None)
            assisted = 1 if with_plan and attempt.assisted else None
            link = visit.public_link(attempt.game, **attempt.origin, assisted=assisted, p=token)
        except InvalidInput as too_large:
            fault = str(too_large)
    return render(
        "play/share.html",
        visit=visit,
        attempt=attempt,
        files=files,
        with_plan=with_plan,
        link=link,
        fault=fault,
    )
