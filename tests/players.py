"""A careless player of any game, who taps what the board might offer."""

from contextlib import suppress

from core.commands.solo import SoloMove, StartAttempt
from core.contract.errors import ParlourError
from core.games import game_named
from core.play import attempts
from core.play.moves import Play, Undo
from core.puzzles.puzzle import Puzzle
from core.store.records import new_id
from tests.wire import Tab

SMALL_DEALS = {"management": "gentle", "ramen": "alley", "queens": "easy", "geodes": "short"}


def small_deal(game, seed):
    return game_named(game).new(SMALL_DEALS[game], seed)


def random_wish(instance, random):
    if instance.game == "management":
        market = random.choice(instance.markets)
        sale = {"do": "sell", "product": market.product, "region": market.region}
        others = [
            {"do": "hire"},
            {"do": "research"},
            {"do": "wait"},
            {"do": "buy", "product": market.product},
        ]
        return random.choice([sale, sale | {"flyers": 1}, sale | {"units": 2, "ask": market.price}, *others])
    if instance.game == "ramen":
        limits = {
            "shop": len(instance.shops),
            "x": instance.width,
            "y": instance.height,
            "turn": instance.rotations,
        }
        return {field: random.randrange(limit) for field, limit in limits.items()}
    if instance.game == "queens":
        return {"column": random.randrange(instance.size), "row": random.randrange(instance.size)}
    return random.choice(["wait", *({"save_for": kind} for kind in instance.prices)])


def random_plan(instance, random, taps=60):
    """Legal, and of any length from empty to finished."""
    attempt = attempts.blank(Puzzle(instance))
    for _tap in range(random.randint(0, taps)):
        with suppress(ParlourError):
            Play(wish=random_wish(instance, random)).make(attempt)
        if attempt.last_legal is not None:
            Undo().make(attempt)
    return attempt.plan


class Solo:
    """One tab at one saved attempt."""

    def __init__(self, game, preset=None, tab=None, **source):
        self.game, self.tab, self.id = game, tab or Tab(), new_id()
        self.tab.do(StartAttempt(attempt=self.id, game=game, preset=preset, **source))

    @property
    def saved(self):
        return attempts.get(self.tab.device, self.id)

    def do(self, kind, **fields):
        self.tab.do(kind(attempt=self.id, **fields))

    def move(self, *moves):
        for move in moves:
            self.do(SoloMove, position=self.saved.position, move=move)
        return self.saved

    def page(self, query="", **state):
        return self.tab.open(f"{self.game}?attempt={self.id}{query}", **state)
