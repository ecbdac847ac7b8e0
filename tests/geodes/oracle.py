"""A brute force that shares nothing with the solvers, and small puzzles to try it on."""

from hypothesis import strategies as st

from core.games.geodes.instance import STEPS, Blueprint, Geodes

EXAMPLE = Blueprint(4, 2, 3, 14, 2, 7)
START = ((1, 0, 0, 0), (0, 0, 0, 0))


def successors(blueprint, state):
    """The state after each legal step. A state is (robots, stock)."""
    ore, clay, obsidian_ore, obsidian_clay, geode_ore, geode_obsidian = blueprint
    prices = [
        (ore, 0, 0, 0),
        (clay, 0, 0, 0),
        (obsidian_ore, obsidian_clay, 0, 0),
        (geode_ore, 0, geode_obsidian, 0),
        (0, 0, 0, 0),
    ]
    robots, stock = state
    return {
        STEPS[step]: (
            tuple(count + (kind == step) for kind, count in enumerate(robots)),
            tuple(held - cost + count for held, cost, count in zip(stock, price, robots, strict=True)),
        )
        for step, price in enumerate(prices)
        if all(held >= cost for held, cost in zip(stock, price, strict=True))
    }


def best_score(instance, keep=()):
    blueprint = instance.blueprint
    states = {START}
    for step in keep:
        states = {successors(blueprint, state)[step] for state in states}
    for _minute in range(len(keep), instance.minutes):
        states = {after for state in states for after in successors(blueprint, state).values()}
    return max(stock[3] for _robots, stock in states)


@st.composite
def positions(draw, minutes_left=6):
    """A puzzle and a legal start of a plan, with few enough minutes left for the brute force."""
    highest = draw(st.sampled_from([2, 4, 12]))
    blueprint = Blueprint(*(draw(st.integers(1, highest)) for _cost in Blueprint._fields))
    random = draw(st.randoms(use_true_random=True))
    state, keep = START, []
    for _minute in range(random.randint(3 * highest // 2, 3 * highest + 4)):
        choices = successors(blueprint, state)
        keep.append(random.choice(list(choices)))
        state = choices[keep[-1]]
    return Geodes.of(blueprint, len(keep) + minutes_left), keep


def small_puzzles():
    """Short enough to try every plan from the start, and cheap enough to yield geodes."""
    blueprints = st.builds(Blueprint, st.integers(1, 9), *[st.integers(1, 3)] * 5)
    return st.builds(Geodes.of, blueprints, st.sampled_from([8, 9, 10]))
