"""One board for each game in the registry."""

from importlib import import_module
from typing import Any

from core.games import NAMES
from pages.boards.contract import Board

BOARDS: dict[str, Board[Any]] = {name: import_module(f"{__name__}.{name}.board").BOARD for name in NAMES}
