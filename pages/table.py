"""One person at a table of bots."""

from markupsafe import Markup

from core.classroom import tables
from core.classroom.fair_play import check_solo_solving
from core.i18n import _
from core.play import attempts
from core.puzzles.puzzle import Puzzle
from pages.review.comparison import Subject, optimize
from pages.room import table
from pages.web.templates import render
from pages.web.visit import Visit


def view(visit: Visit) -> Markup:
    named = {"id": visit.query["table"]} if "table" in visit.query else {}
    saved, body = next(iter(tables.recent_alone(visit.device, 1, **named)), None), None
    if named and saved is None:
        raise attempts.elsewhere()
    if saved:
        visit.query["table"], game = saved.id, tables.game_at(saved)
        if visit.query.get("show") == "best" and game.finished:
            check_solo_solving(visit.device)
            subject = Subject(
                Puzzle(tables.instance_at(saved, 0)),
                game.plan(0),
                [_(table.BEST_REPLY)],
                known=game.deal.companies[0],
            )
            body = optimize(visit, subject, near=subject.plan)
        else:
            body = table.chair(visit, saved, visit.device, {visit.device: _("You")})
    return render("table.html", body=body, rules=table.RULES, bots=table.bot_titles())
