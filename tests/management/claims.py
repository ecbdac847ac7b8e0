"""Reads a reason or a lesson as a player would, and checks each of its claims with the referee.

A claim is a pattern and a check. Text that no pattern covers fails, so a new sentence needs a new check.
"""

import re
from contextlib import suppress

from core.contract.errors import IllegalStep
from core.games.management import rules
from core.games.management.game import GAME
from core.games.management.instance import NO_AID, WAIT
from core.games.management.offers import most_to_buy

FIELDS = {
    "#": r"(-?\d+)",
    "NAME": r"([A-Z]\w*)",
    "SALE": r"(\d+ \w+ in \w+ at \d+(?: \(flyers: \d+\))?)",
    "STAFF": r"(nobody|\d+ part-time and \d+ full-time|\d+ part-time|\d+ full-time)",
    "CHIPS": r"(no chips|1 chip|\d+ chips)",
}


def check(text, claims):
    left = text
    for claim, holds in claims.items():
        kinds = re.findall("|".join(FIELDS), claim)
        pattern = re.sub("|".join(FIELDS), lambda field: FIELDS[field[0]], claim)
        for found in re.finditer(pattern, text):
            assert holds(*map(_read, kinds, found.groups())), f"{claim!r} is false in: {text}"
            left = left[: found.start()] + " " * len(found[0]) + left[found.end() :]
    assert not left.strip(" .,;:"), f"nothing checks {left!r} in: {text}"
    return text


def _read(kind, text):
    if kind == "SALE":
        units, product, region, ask, flyers = re.match(
            r"(\d+) (\w+) in (\w+) at (\d+)\D*(\d*)", text
        ).groups()
        numbers = {"units": int(units), "ask": int(ask), "flyers": int(flyers or 0)}
        return {"do": "sell", "product": product, "region": region, **numbers}
    if kind == "STAFF":
        return rules.Staff(*(sum(map(int, re.findall(rf"(\d+) {role}", text))) for role in ("part", "full")))
    if kind == "CHIPS":
        return int(text.replace("no", "0").split()[0])
    return int(text) if kind == "#" else text


def last_turn(instance, plan):
    return rules.ledger(instance, plan)[-1]


def margin(instance, turn):
    return turn.money - turn.sale.sold * instance.cost_of(turn.step["product"])


def sold_in_full(instance, before, sale, turn=None):
    """The turn that makes this sale, after waiting for it."""
    played = last_turn(instance, [*before, *[WAIT] * (turn - 1 - len(before) if turn else 0), sale])
    assert played.sale.sold == sale["units"] and turn in (None, played.after.turn)
    return played


def is_same_sale(sale, turn):
    facts = {"units": turn.sale.sold, "ask": turn.sale.ask, "flyers": turn.sale.flyers}
    return sale == turn.step | facts


def widest_margin(instance, state, product, most_flyers):
    """Of every sale that the coming turn allows, by trying each market, ask and number of flyers."""
    ready, margins = rules.apply_cards(instance, state), [0]
    units = min(ready.stock[instance.product_index[product]], rules.power(instance, state.staff))
    for market, demand in zip(instance.markets, instance.calendar[state.turn].demand, strict=True):
        sale = {"do": "sell", "units": units, "product": product, "region": market.region}
        for ask in (
            range(instance.cost_of(product) + 1, demand.price + 1) if market.product == product else ()
        ):
            for flyers in range(most_flyers + 1):
                with suppress(IllegalStep):
                    margins.append(
                        margin(instance, rules.play(instance, state, sale | {"ask": ask, "flyers": flyers}))
                    )
    return max(margins)


def staff_cost(instance, staff):
    return rules.hiring_cost(instance, staff) + rules.settlement(instance, staff)


def check_reason(instance, before, step, better):
    """Returns the reason."""
    state, now = rules.state_after(instance, before), len(before) + 1
    yours, best = (rules.play(instance, state, one) for one in (step, better))
    open_later = [turn for turn in range(now, instance.turns) if not instance.calendar[turn].closed]

    def power(position):
        return rules.power(instance, position.staff)

    def traded(one, kind, units, product):
        return (one["do"], one["units"], one["product"]) == (kind, units, product)

    def held_when_open(first, product):
        waits = [WAIT] * (open_later[0] + 1 - now)
        return last_turn(instance, [*before, first, *waits]).after.stock[instance.product_index[product]]

    def lost_of_purchase():
        kept = held_when_open(step, step["product"]) - held_when_open(WAIT, step["product"])
        return step["units"] - kept

    def widest_until(last):
        waiting = [[*before, step, *[WAIT] * count] for count in range(last - now)]
        flyers = (instance.flyers or NO_AID).max
        states = [rules.state_after(instance, plan) for plan in waiting]
        return max(widest_margin(instance, later, step["product"], flyers) for later in states)

    def advised(sale):
        return sold_in_full(instance, before, sale).after == best.after

    def price_rise():
        return (
            instance.calendar[now - 1].demand[best.sale.market].price
            - instance.markets[best.sale.market].price
        )

    return check(
        GAME.explain(instance, before, step, better),
        {
            "^Turn #": lambda turn: turn == now,
            "you waited": lambda: step == WAIT,
            "you hired STAFF": lambda staff: staff == rules.hired(step),
            "for a power of #": lambda value: value == power(yours.after),
            "STAFF would have made it #": lambda staff, value: (
                (staff, value) == (rules.hired(better), power(best.after))
            ),
            "and cost # less with the settlement": lambda less: (
                0 < less == rules.score(instance, best.after) - rules.score(instance, yours.after)
            ),
            "STAFF would have left # more in cash to trade with": lambda staff, more: (
                staff == rules.hired(better) and 0 < more == best.after.cash - yours.after.cash
            ),
            "it was better to hire STAFF": lambda staff: staff == rules.hired(better),
            "with no turn left (?:for them to work|to sell in)": lambda: not open_later,
            "though your power already covered all that you can store": lambda: (
                power(state) >= instance.storage
            ),
            "you spent the turn hiring STAFF, who cost # with the settlement": lambda staff, cost: (
                staff == rules.hired(step) and cost == staff_cost(instance, staff)
            ),
            "Hiring STAFF was better: it takes your power from # to #": lambda *facts: (
                facts == (rules.hired(better), power(state), power(best.after))
            ),
            "you spent the turn and # on research": lambda cost: (
                yours.after.chips > state.chips and cost == -yours.money
            ),
            "with no rival left to beat": lambda: (
                not any(card.kind == "rival" and card.turn > now for card in instance.cards)
            ),
            "Research was better: against rivals, a chip adds up to # to your ask": lambda edge: (
                better["do"] == "research" and edge == rules.edge(instance, 1, 0)
            ),
            "you bought # NAME": lambda *facts: traded(step, "buy", *facts),
            "you spent the turn and # on # NAME": lambda cost, *facts: (
                cost == -yours.money and traded(step, "buy", *facts)
            ),
            "you had the cash, power and room for #": lambda units: traded(
                better, "buy", units, step["product"]
            ),
            "# would have done, and left # more in cash": lambda units, more: (
                traded(better, "buy", units, step["product"]) and more == best.after.cash - yours.after.cash
            ),
            "and would lose # before your next sale": lambda lost: 0 < lost == lost_of_purchase(),
            "while you had stock waiting to be sold": lambda: best.sale.sold,
            "as your company stood, no sale of that stock by turn # has a margin": lambda last: (
                not widest_until(last)
            ),
            "as your company stood, that stock's best sale by turn # has a margin of #": (
                lambda last, value: value == widest_until(last)
            ),
            "Buying # NAME was better": lambda *facts: traded(better, "buy", *facts),
            "on turn # you could sell SALE, for a margin of #": lambda turn, sale, value: (
                0 < value == margin(instance, sold_in_full(instance, [*before, better], sale, turn))
            ),
            "(?:to have it in stock|and keep the rest) for later": lambda: (
                open_later and held_when_open(better, better["product"])
            ),
            "you sold SALE": lambda sale: is_same_sale(sale, yours),
            "you sold SALE, for a margin of #": lambda _sale, value: value == margin(instance, yours),
            "which brought #": lambda money: money == yours.money,
            "having paid # each": lambda cost: cost == instance.cost_of(step["product"]),
            "you offered # NAME in NAME at #, and # sold": lambda *facts: (
                facts == (step["units"], step["product"], step["region"], yours.sale.ask, yours.sale.sold)
            ),
            "though on turn # you could have sold SALE": lambda turn, sale: (
                margin(instance, sold_in_full(instance, [*before, WAIT], sale, turn))
                > margin(instance, yours)
            ),
            "SALE would have brought #": lambda sale, money: (
                advised(sale) and money == best.money > yours.money
            ),
            "it was better to sell SALE": advised,
            "Selling SALE was better": advised,
            "better, for a margin of #": lambda value: value == margin(instance, best),
            "unsold stock ends up worthless": lambda: not open_later,
            "some spoils next turn": lambda: last_turn(instance, [*before, WAIT, WAIT]).spoiled[
                instance.product_index[better["product"]]
            ],
            "the price is up # this turn": lambda rise: 0 < rise == price_rise(),
            "it turns stock into # in cash": lambda money: money == best.money,
            "Waiting was better": lambda: better == WAIT,
            "it costs nothing": lambda: best.money == 0,
            "it keeps the stock for a later sale": lambda: (
                open_later and held_when_open(WAIT, step["product"])
            ),
        },
    )


def check_lesson(instance, plan, lesson, best, found):
    """`found` holds the plans that the solver found, one of which is the lesson's "better plan"."""
    ledger = rules.played_out(instance, plan)
    end, sales = ledger[-1].after, [turn for turn in ledger if turn.sale]
    ledgers = []
    for other in [best, *found]:
        with suppress(IllegalStep):
            ledgers.append(rules.played_out(instance, other))
    betters = [one for one in ledgers if rules.score(instance, one[-1].after) > rules.score(instance, end)]

    def turns_of(turns, kind):
        return [turn.after.turn for turn in turns if turn.step["do"] == kind]

    def trades(turns):
        return [turn.step["units"] for turn in turns if "units" in turn.step]

    def earned(turns, product):
        return sum(margin(instance, turn) for turn in turns if turn.sale and turn.step["product"] == product)

    def on_flyers(turns):
        return sum(turn.sale.flyer_cost for turn in turns if turn.sale)

    def at_cost(stock):
        return sum(units * product.cost for units, product in zip(stock, instance.products, strict=True))

    def average_margin(first, last, product):
        """For a company with every employee, the lesson's chips, and one full purchase that never spoils."""
        chips = _read("CHIPS", named[1]) if (named := re.search(f"with {FIELDS['CHIPS']}", lesson)) else 0
        fresh = instance.model_copy(
            update={"cards": [card for card in instance.cards if card.kind != "spoil"]}
        )
        empty = rules.State(
            0, 10**9, rules.Staff(*(role.max for role in instance.roles)), chips, rules.start(instance).stock
        )
        full = empty._replace(stock=(most_to_buy(instance, empty, product),) * len(empty.stock))
        turns = range(first - 1, last)
        return sum(widest_margin(fresh, full._replace(turn=turn), product, 0) for turn in turns) // len(turns)

    def added_by(chips):
        def takings(turn, held):
            state = rules.state_after(instance, plan[: turn.after.turn - 1])._replace(chips=held)
            return rules.play(instance, state, turn.step | {"units": turn.sale.sold, "ask": None}).money

        return sum(takings(turn, chips) - turn.money for turn in sales if turn.sale.sold)

    def repriced(number, yours, value, better, more):
        turn = ledger[number - 1]
        other = sold_in_full(instance, plan[: number - 1], better)
        return is_same_sale(yours, turn) and margin(instance, turn) == value < more == margin(instance, other)

    open_turns = [turn for turn, day in zip(ledger, instance.calendar, strict=True) if not day.closed]
    claims = {
        "On turns #–#, the margin of a full sale averaged # for NAME, and # for your NAME": (
            lambda first, last, more, product, less, yours: (
                average_margin(first, last, product) == more > less == average_margin(first, last, yours)
                and any(turn.step["product"] == yours for turn in sales)
            )
        ),
        ", with CHIPS": lambda chips: chips <= instance.research.max,
        "Best made a margin of # on NAME, and you made #": lambda more, product, less: (
            (more, less) == (earned(ledgers[0], product), earned(ledger, product))
        ),
        "(?:Your power was|with a power of) #": lambda power: power == rules.power(instance, end.staff),
        "but your largest trade was #": lambda units: (
            units == max(trades(ledger)) < rules.power(instance, end.staff)
        ),
        "a better plan hires STAFF, and trades up to # at once": lambda staff, units: any(
            one[-1].after.staff == staff and max(trades(one), default=0) == units for one in betters
        ),
        "a better plan hires STAFF": lambda staff: any(one[-1].after.staff == staff for one in betters),
        "STAFF, for # less": lambda staff, less: (
            0 < less == staff_cost(instance, end.staff) - staff_cost(instance, staff)
        ),
        "STAFF, at # for #": lambda staff, *facts: (
            facts == (staff_cost(instance, staff), rules.power(instance, staff))
        ),
        "Your staff cost # for a power of #": lambda *facts: (
            facts == (staff_cost(instance, end.staff), rules.power(instance, end.staff))
        ),
        "Your hiring ended on turn #, and a better plan's on turn #": lambda turn, other: (
            turn == turns_of(ledger, "hire")[-1]
            and any(turns_of(one, "hire")[-1:] == [other] for one in betters)
        ),
        "Your research ended on turn #, and a better plan's on turn #": lambda turn, other: (
            turn == turns_of(ledger, "research")[-1]
            and any(turns_of(one, "research")[-1:] == [other] for one in betters)
        ),
        "Rivals bid for NAME on # of # turns": lambda product, count, turns: (
            turns == instance.turns
            and count
            == len({card.turn for card in instance.cards if card.kind == "rival" and card.product == product})
        ),
        "you had CHIPS, and a better plan has CHIPS": lambda chips, other: (
            chips == end.chips != other and any(one[-1].after.chips == other for one in betters)
        ),
        "Against rivals, each chip adds up to # to your ask": lambda edge: edge == rules.edge(instance, 1, 0),
        "A chip costs # and a turn, so count the rivals first": lambda cost: cost == instance.research.cost,
        "Rivals held your asks down: with CHIPS from the start, the same sales could have brought # more": (
            lambda chips, more: end.chips < chips <= instance.research.max and 0 < more <= added_by(chips)
        ),
        "You spent # on flyers, and a better plan spends #": lambda spent, other: (
            spent == on_flyers(ledger) and any(on_flyers(one) == other for one in betters)
        ),
        "Against a rival, a flyer costs # and adds up to # to your ask for every unit": lambda *facts: (
            facts == (instance.flyers.cost, rules.edge(instance, 0, 1))
        ),
        "On turn # you sold SALE for a margin of #; SALE would have made #": repriced,
        "You did nothing on # of the # turns when the company was open": lambda count, turns: (
            0 < count == len(turns_of(open_turns, "wait")) and turns == len(open_turns)
        ),
        "You ended with unsold stock that cost #": lambda cost: 0 < cost == at_cost(end.stock),
        "Stock that cost # spoiled": lambda cost: 0 < cost == sum(at_cost(turn.spoiled) for turn in ledger),
        "You were still hiring on turn # of #": lambda *facts: (
            facts == (turns_of(ledger, "hire")[-1], instance.turns)
        ),
        "Your average trade was #": lambda units: units == round(sum(trades(ledger)) / len(trades(ledger))),
        "You bought on # of your turns, and sold on #": lambda *facts: (
            facts == (len(turns_of(ledger, "buy")), len(sales))
        ),
        "The margins of your sales ran from # to #": lambda least, most: (
            min(margin(instance, turn) for turn in sales)
            == least
            < most
            == max(margin(instance, turn) for turn in sales)
        ),
    }
    return check(lesson, claims | dict.fromkeys(ADVICE, lambda: True))


# These state nothing about one game.
ADVICE = (
    "Compare margins before (?:the first|each) purchase",
    "When the markets change, compare margins again",
    "Each hire takes a turn, and cash that could buy stock",
    "Hire enough to buy and sell a full lot",
    "Hire only the power that you will use",
    "Count the settlement before you hire",
    "Research just before the rivals come, on a turn with no good trade",
    "Where rivals crowd a market, research before you trade",
    "Check how many buyers the rivals leave at your ask",
    "Compare the markets before each sale",
    "Use a flyer only when it adds more than it costs",
    "Ask the highest price at which your units still sell",
    "Use every turn: when you cannot sell well, buy for the next sale",
    "Near the end, buy only what you can sell",
    "Sell before a spoil card, and buy after it",
    "Staff cost the same on any turn, so hire early",
    "A small trade takes a whole turn too, so trade in full lots",
    "Plan back from the last turn, so that each purchase fills a sale",
    "Look ahead: buy on the poor turns, and have stock ready for the good ones",
)
