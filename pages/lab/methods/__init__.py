"""How each method is shown, in a module named after its solver. It is loaded, with numba, when asked for."""

from importlib import import_module

from pages.lab.methods.contract import Method


def method_of(solver: str) -> Method:
    return import_module(f"{__name__}.{solver}").METHOD
