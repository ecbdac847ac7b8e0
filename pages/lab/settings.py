"""A method's settings as widgets, drawn from its Settings model."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any, get_args

import streamlit as st
from pydantic.fields import FieldInfo

from core.i18n import _
from core.play.moves import Move
from core.puzzles.puzzle import MAX_SEED
from pages.lab.bench import Bench
from pages.lab.views import View


def choose_settings(bench: Bench, moves: Sequence[Move]) -> None:
    """The moves pick recipes. The bench remembers the settings, since widgets forget when out of sight."""
    view = bench.view
    wanted = {**bench.settings, "seed": bench.seed}
    keys = {name: f"lab-{bench.attempt_id}-{name}" for name in wanted}
    wanted = {name: st.session_state.get(keys[name], value) for name, value in wanted.items()}
    for move in moves:
        if move.value in list(view.recipes):
            wanted |= view.filled(view.recipes[move.value])
    st.session_state.update({keys[name]: value for name, value in wanted.items()})
    unused = view.unused(wanted)
    bench.settings = {
        name: _widget(view, field, key=keys[name], disabled=name in unused)
        for name, field in view.fields.items()
    }
    hint = _("The same seed and settings give the same run.")
    bench.seed = st.number_input(
        _("Seed"), 0, MAX_SEED, key=keys["seed"], help=hint, disabled="seed" in unused
    )


def _widget(view: View, field: FieldInfo, **common: Any) -> Any:
    label, hint = (_(text) if text else "" for text in (field.title, field.description))
    if field.annotation is bool:
        switched_on = st.toggle(label, **common)
        st.caption(hint)
        return switched_on
    if options := get_args(field.annotation):
        return st.radio(label, options, format_func=view.worded, horizontal=True, help=hint, **common)
    kind = type(field.default)
    low, high = (
        next((kind(getattr(rule, side)) for rule in field.metadata if hasattr(rule, side)), None)
        for side in ("ge", "le")
    )
    step = kind(10 ** floor(log10(field.default or 1) - 1)) or 1  # the second digit of the default
    return st.number_input(label, low, high, step=step, help=hint, **common)
