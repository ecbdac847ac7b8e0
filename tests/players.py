"""A careless player of any game, who taps what the board might offer."""

from core.games import game_named
from core.play import attempts
from core.play.moves import Move, make_moves
from core.puzzles.puzzle import Puzzle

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
    for number in range(1, 2 * random.randint(0, taps), 2):
        make_moves(attempt, [Move("play", random_wish(instance, random), number=number)])
        if attempt.last_legal is not None:
            make_moves(attempt, [Move("undo", number=number + 1)])
    return attempt.plan


def numbered(*moves, tab="tab", first=1):
    """Moves from (kind, value) pairs or bare kinds."""
    pairs = [(move, None) if isinstance(move, str) else move for move in moves]
    return [Move(kind, value, tab, number) for number, (kind, value) in enumerate(pairs, first)]
