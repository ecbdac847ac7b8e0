"""The registry. A game is loaded when first asked for, so that one game never pays for another."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from core.contract.errors import InvalidInput
from core.contract.game import Game
from core.contract.schema import Instance, quoted, validate
from core.i18n import _

if TYPE_CHECKING:
    from core.sheets.form import Form

NAMES = ("management", "ramen", "queens", "geodes")


def game_named(name: object) -> Game[Any, Any]:
    if name not in NAMES:
        raise InvalidInput(
            _("game: must be one of {names}, not {name}", names=", ".join(NAMES), name=quoted(name))
        )
    return _load(name)


def game_of(instance: Instance) -> Game[Any, Any]:
    return _load(instance.game)


def form_of(instance: Instance) -> "Form":
    """How the instance's game is edited."""
    return import_module(f"{__name__}.{instance.game}.form").FORM


def instance_from(data: object) -> Instance:
    """The instance that this JSON value describes."""
    if not isinstance(data, dict):
        raise InvalidInput(_('An instance must be an object, such as {"game": "queens", "size": 8}.'))
    return validate(game_named(data.get("game")).instance_type, data)


@cache
def _load(name: str) -> Game[Any, Any]:
    return import_module(f"{__name__}.{name}.game").GAME
