"""After Optimize on a puzzle of the day: the result that counts, among everyone's."""

from markupsafe import Markup

from core.i18n import _
from core.play.daily import daily
from core.store.records import Attempt
from pages.web import charts
from pages.web.templates import render
from pages.web.visit import Visit


def daily_results(visit: Visit, attempt: Attempt) -> Markup:
    if (today := daily(attempt, visit.caller.zone, visit.today)) is None:
        return Markup()
    marks = {"best": (_("Best"), attempt.par), "you": (_("You"), today.own)}
    chart = (
        charts.histogram(today.everyone, marks, _("Everyone on this server"), 220) if today.everyone else ""
    )
    return render("play/daily.html", visit=visit, today=today, chart=chart)
