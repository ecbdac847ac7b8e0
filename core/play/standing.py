"""How a score stands against par: a share of what the puzzle has to gain, and up to three stars."""

from typing import NamedTuple

from core.contract.schema import Instance
from core.games import game_of

STAR_SHARES = (50, 85, 100)


class Standing(NamedTuple):
    percent: int  # 100 only at par

    @property
    def stars(self) -> int:
        return sum(self.percent >= share for share in STAR_SHARES)


class Scale(NamedTuple):
    """From doing nothing to par. If doing nothing has no score, each piece to place is worth a point."""

    par: int
    distance: int

    @classmethod
    def of(cls, instance: Instance, par: int) -> "Scale":
        game = game_of(instance)
        idle = game.idle_score(instance)
        return cls(par, game.pieces_to_place(instance) if idle is None else par - idle)

    def percent_lost(self, amount: int) -> int:
        """Rounded up, so that only no loss is 0."""
        return -(-100 * amount // max(1, self.distance))

    def standing(self, score: int) -> Standing:
        return Standing(max(0, min(100, 100 - self.percent_lost(self.par - score))))
