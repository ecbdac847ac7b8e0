"""Streamlit widgets in the form that several pages want."""

from collections.abc import Mapping
from typing import Any, TypeVar

import streamlit as st

from pages.parts.web.surface import surface
from pages.parts.web.templates import render

T = TypeVar("T")


def choice(label: str, options: Mapping[T, str], default: T | None = None, **widget: Any) -> T:
    """One of a few labelled options, the first unless `default` says otherwise."""
    first = next(iter(options)) if default is None else default
    return st.segmented_control(
        label, list(options), default=first, required=True, format_func=options.__getitem__, **widget
    )


def copyable(key: str, link: str) -> None:
    surface(key, render("web/link.html", link=link))
