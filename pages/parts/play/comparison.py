"""After Optimize: You, Best and Gap, then the overlay, then the review."""

from dataclasses import dataclass, field

import streamlit as st

from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.i18n import _
from core.play.moves import is_face_down
from core.solving.solve import Result
from pages.parts.boards import BOARDS
from pages.parts.play.review import ReviewState, show_review
from pages.parts.web.guard import fragment
from pages.parts.web.surface import surface
from pages.parts.web.templates import render
from pages.parts.web.widgets import choice


@dataclass
class Comparison:
    instance: Instance
    yours: Plan  # legal
    best: Result
    remarks: list[str] = field(default_factory=list)
    player: str | None = None  # whose plan it is, if not the viewer's
    review: ReviewState = field(default_factory=ReviewState)


def show_comparison(comparison: Comparison, key: str, lab: bool = False, back: str | None = None) -> None:
    """The surface at `key` sends the moves "back" and "lab", where those are offered."""
    instance, yours, best = comparison.instance, comparison.yours, comparison.best
    html = render(
        "play/verdict.html",
        score=game_of(instance).referee(instance, yours).score,
        best=best,
        remarks=comparison.remarks,
        player=comparison.player,
        hindsight=is_face_down(instance),
        reviewed=bool(yours),
        lab=lab,
        back=back,
    )
    surface(key, html, BOARDS[instance.game].script)
    fragment(show_overlay)(instance, yours, best.plan)
    with st.container(key="review-section"):
        fragment(show_review)(instance, yours, best, comparison.review)


def show_overlay(instance: Instance, yours: Plan, best: Plan) -> None:
    labels = {"you": _("Yours"), "best": _("Best"), "both": _("Both")}
    showing = choice(_("Show"), labels, "both", key="showing", label_visibility="collapsed")
    plans = {who: plan for who, plan in (("you", yours), ("best", best)) if showing in (who, "both")}
    BOARDS[instance.game].overlay(instance, plans)
