"""Hypothesis strategies: tiny instances that use every rule, and legal plans for them."""

from contextlib import suppress

from hypothesis import strategies as st

from core.contract.errors import IllegalStep
from core.games.management import rules
from core.games.management.instance import Management


def maybe(strategy):
    return st.none() | strategy


def fields(**strategies):
    return st.fixed_dictionaries(strategies)


ROLES = fields(
    cost=st.integers(0, 4),
    settlement=st.integers(0, 4),
    power=st.sampled_from((1, 2, 1, 2, 0)),
    max=st.sampled_from((2, 1, 2, 0)),
    per_turn=st.sampled_from((1, 2, 2, 0)),
)
AIDS = fields(cost=st.integers(0, 4), max=st.integers(0, 2), edge=st.integers(0, 4))
LIMITS = st.sampled_from((None, 2, 3, 4, 1, 5, 0))


@st.composite
def cards(draw, turns, markets):
    market = draw(st.sampled_from(markets))
    product = st.just(market["product"])
    kinds = {
        "rival": fields(
            region=st.just(market["region"]),
            product=product,
            bid=st.integers(-2, 12),
            units=st.integers(0, 4),
        ),
        "price": fields(product=product, change=st.integers(-10, 6)),
        "spoil": fields(product=product, units=st.integers(0, 3)),
        "fee": fields(amount=st.integers(-10, 20)),
        "closed": fields(),
    }
    kind = draw(st.sampled_from(["rival", "rival", *kinds]))
    return {"turn": draw(st.integers(1, turns)), "kind": kind, **draw(kinds[kind])}


@st.composite
def instances(draw, max_turns=7):
    turns = max_turns - draw(st.integers(0, max_turns - 1))
    names = "AB"[: draw(st.integers(1, 2))]
    places = st.tuples(st.sampled_from(("North", "South")), st.sampled_from(names))
    markets = [
        {"region": region, "product": product, "price": 14 - draw(st.integers(0, 14)), "volume": draw(LIMITS)}
        for region, product in draw(st.lists(places, min_size=1, max_size=3, unique=True))
    ]
    return Management.model_validate(
        {
            "game": "management",
            "turns": turns,
            "funds": 30 - draw(st.integers(0, 30)),
            "part_time": draw(ROLES),
            "full_time": draw(ROLES),
            "products": [
                {"name": name, "cost": draw(st.integers(0, 6)), "supply": draw(LIMITS)} for name in names
            ],
            "markets": markets,
            "storage": draw(LIMITS),
            "research": draw(maybe(AIDS)),
            "flyers": draw(maybe(AIDS)),
            "cards": draw(st.lists(cards(turns, markets), max_size=12)),
        }
    )


def candidate_steps(instance, state):
    """Every step that could be legal in a tiny instance, and many that are not."""
    amounts = range(1, rules.power(instance, state.staff) + 2)
    for market, demand in zip(instance.markets, instance.calendar[state.turn].demand, strict=True):
        for units in amounts[: state.stock[instance.product_index[market.product]] + 1]:
            for flyers in range(1 + (instance.flyers.max if instance.flyers else 0)):
                sale = {"do": "sell", "units": units, "product": market.product, "region": market.region}
                yield sale | {"flyers": flyers}
                yield from (sale | {"flyers": flyers, "ask": ask} for ask in range(demand.price + 1, 0, -1))
    for product in instance.products:
        yield from ({"do": "buy", "units": units, "product": product.name} for units in reversed(amounts))
    for part_time in range(instance.part_time.per_turn, -1, -1):
        for full_time in range(instance.full_time.per_turn, -1, -1):
            yield {"do": "hire", "part_time": part_time, "full_time": full_time}
    yield {"do": "research"}
    yield {"do": "wait"}


def legal_steps(instance, state):
    legal = []
    for step in candidate_steps(instance, state):
        with suppress(IllegalStep):
            rules.play(instance, state, step)
            legal.append(step)
    return legal


@st.composite
def steps(draw, instance, state):
    """A legal step. Its kind is drawn first, or sales would crowd out the rest."""
    legal = legal_steps(instance, state)
    kind = draw(st.sampled_from(list(dict.fromkeys(step["do"] for step in legal))))
    return draw(st.sampled_from([step for step in legal if step["do"] == kind]))


@st.composite
def plans(draw, instance):
    state, plan = rules.start(instance), []
    for _ in range(instance.turns - draw(st.integers(0, instance.turns))):
        plan.append(draw(steps(instance, state)))
        state = rules.play(instance, state, plan[-1]).after
    return plan


@st.composite
def attempts(draw, max_turns=7):
    """An instance and a legal plan for it, finished or not."""
    instance = draw(instances(max_turns))
    return instance, draw(plans(instance))


@st.composite
def trading_attempts(draw):
    """As `attempts`, which seldom trade, but with a company that can, and a plan that goes to the end."""
    tiny = draw(instances(9).filter(lambda instance: instance.turns > 3)).to_json()
    role = {"max": 2, "per_turn": 2, "power": draw(st.integers(1, 2))}
    changes = {
        "funds": 40,
        "storage": draw(st.sampled_from((None, 6))),
        "full_time": tiny["full_time"] | role,
    }
    products = [product | {"supply": draw(st.sampled_from((None, 2, 4)))} for product in tiny["products"]]
    instance = Management.model_validate(tiny | changes | {"products": products})
    state, plan = rules.start(instance), []
    while state.turn < instance.turns:
        plan.append(draw(steps(instance, state)))
        state = rules.play(instance, state, plan[-1]).after
    return instance, plan
