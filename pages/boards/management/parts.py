"""Small pieces of the board. They are cached, because each drawing repeats them many times."""

from functools import lru_cache

from markupsafe import Markup

from pages.web.templates import number


@lru_cache(maxsize=1024)
def several(kind: str, count: int) -> Markup:
    """A row of pictures. The style sheet repeats one picture, so a long row needs no more markup."""
    return Markup('<i class="{}" style="--count:{}"></i>').format(kind, count)


@lru_cache(maxsize=4096)
def gain(amount: int) -> Markup:
    tone = "good" if amount > 0 else "bad"
    return Markup('<b class="gain {}">{}</b>').format(tone, number(amount, signed=True))
