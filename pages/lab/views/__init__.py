"""One view for each method, in a module named after its solver. It is loaded, with numba, when asked for."""

from importlib import import_module

from pages.lab.views.contract import Shot, View

__all__ = ["Shot", "View", "view_of"]


def view_of(solver: str) -> View:
    return import_module(f"{__name__}.{solver}").VIEW
