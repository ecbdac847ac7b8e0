"""The queens' form: a size, and a grid of fixed queens and blocked cells."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from core.games.queens.game import GAME
from core.i18n import N_, _
from core.sheets.columns import Column
from core.sheets.form import NAME, Draft, Fault, Form, Group, Place


class QueensForm(Form):
    game = GAME
    groups = (Group(N_("Board"), (NAME, Column("size", N_("Size")))),)
    marks: ClassVar = {"fixed": N_("Fixed queens"), "blocked": N_("Blocked cells")}
    grid_fields = ("size",)

    def own_faults(self, draft: Draft) -> Iterator[Fault]:
        """The schema counts columns from 0, and the board shows them from 1."""
        yield from super().own_faults(draft)
        size = draft.number("size") or 0
        for column, count in Counter(column for column, _row in draft.marks["fixed"]).items():
            if count > 1:
                yield Fault(Place("fixed"), _("column {column} has more than one", column=column + 1))
        for column, count in Counter(column for column, _row in set(draft.marks["blocked"])).items():
            if count >= size > 0:
                yield Fault(Place("blocked"), _("column {column} has no room for a queen", column=column + 1))


FORM = QueensForm()
