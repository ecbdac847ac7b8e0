"""The names that the presets give to shops and regions. A puzzle stores them in English."""

from collections.abc import Iterable

from core.i18n import N_, _

SHOPS = (
    N_("Shoyu"),
    N_("Miso"),
    N_("Shio"),
    N_("Tonkotsu"),
    N_("Tsukemen"),
    N_("Tantanmen"),
    N_("Gyoza"),
    N_("Chashu"),
    N_("Menma"),
    N_("Naruto"),
    N_("Wantan"),
    N_("Champon"),
)
REGIONS = (N_("Home"), N_("Sapporo"), N_("Sendai"), N_("Tokyo"), N_("Nagoya"), N_("Osaka"), N_("Fukuoka"))
DIGITS = " 0123456789"  # a large hall numbers its names: "Miso 2"


def are_built_in(names: Iterable[str], built_in: tuple[str, ...]) -> bool:
    """One other name shows that a user wrote the list. Then all of it stays as typed, even "Tokyo"."""
    return all(name.rstrip(DIGITS) in built_in for name in names)


def translated(name: str) -> str:
    """A built-in name in the current language."""
    word = name.rstrip(DIGITS)
    return _(word) + name.removeprefix(word)
