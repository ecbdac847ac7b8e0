"""Every page, by its address."""

from core.i18n import N_
from pages import classroom, geodes, home, management, my_games, queens, ramen, solver_lab, table
from pages.web.visit import Page

PAGES = {
    "": Page("Parlour", home.view),
    "management": management.PAGE,
    "ramen": ramen.PAGE,
    "queens": queens.PAGE,
    "geodes": geodes.PAGE,
    "lab": Page(N_("Solver lab"), solver_lab.view),
    "class": Page(N_("Class"), classroom.view),
    "table": Page(N_("Table"), table.view, in_menu=False),
    "my-games": Page(N_("My games"), my_games.view),
}
