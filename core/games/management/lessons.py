"""Each cause's lesson: a fact from the board or the ledger, and then advice for any deal.

"A better plan" is the plan that the solver found when that cause's choice was still free (see causes.py).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from core.contract.causes import Solve
from core.games.management import habits, rules
from core.games.management.accounts import accounts
from core.games.management.describe import recruits
from core.games.management.instance import NO_AID, Management, Step
from core.games.management.outlook import margin_of, whole_cost
from core.games.management.played import Played
from core.games.management.rules import Staff
from core.games.management.sales import sale_in_words
from core.games.management.variations import idle_turns, most_flyers, products_by_turn, staff_of, turns_of
from core.i18n import N_, _

OPENING_SHARE = 1 / 3  # of the game. A product that leads only after this calls for a switch.
WASTE_SHARE = 1 / 3  # of the timing's amount. Wasted stock that cost this much is the lesson.
SMALL_TRADE_SHARE = 0.75  # of a better plan's average trade


class Lesson(NamedTuple):
    """The last fields of a Cause."""

    words: Callable[[], str]
    needs_foresight: bool = False
    matters_in: Callable[[Management], bool] = lambda instance: True


class Lead(NamedTuple):
    """Turns on which another product's sales could earn more than the player's."""

    total: int
    product: str
    yours: str
    first: int  # turns, from 1
    last: int


NO_LOSS = Lesson(lambda: _("No loss was found here."))


def products(played: Played, best: Sequence[Step]) -> Lesson:
    instance, best_game = played.instance, replace(played, plan=best)
    for chips in sorted({0, best_game.end.chips}):
        margins = habits.margins_by_turn(instance, chips)
        if lead := max(_leads(played, margins, list(best_game.margins)), default=None):
            return _lead_lesson(played, lead, margins, chips)
    product = max(instance.product_index, key=lambda name: best_game.margins[name] - played.margins[name])
    words = _words(
        N_(
            "Best made a margin of {best} on {product}, and you made {yours}. "
            "Compare margins before each purchase."
        ),
        product=product,
        best=best_game.margins[product],
        yours=played.margins[product],
    )
    return Lesson(
        words, played.future_was_hidden, partial(habits.is_not_the_best_product, played.main_product)
    )


def _leads(played: Played, margins: dict[str, list[int]], others: list[str]) -> Iterator[Lead]:
    """Periods of two turns or more while the player traded one product, among them the largest lead."""
    for traded, period in groupby(enumerate(products_by_turn(played.plan), 1), key=lambda pair: pair[1]):
        turns = [turn for turn, _traded in period]
        for yours, other in [(yours, other) for yours in traded for other in others if other not in traded]:
            total, first = 0, turns[0]
            for turn in turns:
                total += margins[other][turn - 1] - margins[yours][turn - 1]
                if total <= 0:
                    total, first = 0, turn + 1
                elif total > turn - first > 0:  # so the rounded averages differ too
                    yield Lead(total, other, yours, first, turn)


def _lead_lesson(played: Played, lead: Lead, margins: dict[str, list[int]], chips: int) -> Lesson:
    turns = slice(lead.first - 1, lead.last)
    margin, your_margin = (
        sum(margins[name][turns]) // (lead.last - lead.first + 1) for name in (lead.product, lead.yours)
    )
    is_switch = lead.first > OPENING_SHARE * played.instance.turns

    def words() -> str:
        fact = _(
            "On turns {first}–{last}, the margin of a full sale averaged {margin} for {product}, "
            "and {your_margin} for your {yours}",
            margin=margin,
            your_margin=your_margin,
            **lead._asdict(),
        )
        if chips:
            fact = _("{fact}, with {chips}", fact=fact, chips=_chips(chips))
        if is_switch:
            return _("{fact}. When the markets change, compare margins again.", fact=fact)
        return _("{fact}. Compare margins before the first purchase.", fact=fact)

    habit = habits.best_product_changes if is_switch else partial(habits.is_not_the_best_product, lead.yours)
    return Lesson(words, played.future_was_hidden and not _could_be_seen(played, lead), habit)


def _could_be_seen(played: Played, lead: Lead) -> bool:
    """Whether the player bought the weaker product on a turn whose own prices showed the lead."""
    cards = tuple(card for card in played.instance.cards if card.kind != "rival")
    seen = played.instance.model_copy(update={"cards": cards}) if played.bids_were_sealed else played.instance
    margins = habits.margins_by_turn(seen)
    gains = [
        margins[lead.product][turn] - margins[lead.yours][turn]
        for turn, step in enumerate(played.plan[: lead.last])
        if turn + 1 >= lead.first and step["do"] == "buy" and step["product"] == lead.yours
    ]
    return sum(gains) > 0


def staff(played: Played, better: Sequence[Step], solve: Solve) -> Lesson:
    instance, power, team = played.instance, played.power, staff_of(better)
    better_power = rules.power(instance, team)
    saved = whole_cost(instance, played.end.staff) - whole_cost(instance, team)
    largest, better_largest = (max(_trades(plan), default=0) for plan in (played.plan, better))
    if team == played.end.staff:
        words = _words(
            N_(
                "Your hiring ended on turn {turn}, and a better plan's on turn {better}. "
                "Each hire takes a turn, and cash that could buy stock."
            ),
            turn=max(turns_of(played.plan, "hire"), default=0),
            better=max(turns_of(better, "hire"), default=0),
        )
        return Lesson(words, played.future_was_hidden)
    if better_largest > power:
        habit = partial(habits.is_too_little_power, power)
        text = N_(
            "Your power was {power}; a better plan hires {staff}, and trades up to {better_largest} at once. "
            "Hire enough to buy and sell a full lot."
        )
    elif saved > 0 and 0 < largest < power:
        habit = partial(habits.is_too_much_power, power)
        text = N_(
            "Your power was {power}, but your largest trade was {largest}; a better plan hires {staff}, "
            "for {saved} less. Hire only the power that you will use."
        )
    else:
        habit = partial(habits.is_too_much_power, power)
        text = N_(
            "Your staff cost {cost} for a power of {power}; a better plan hires {staff}, "
            "at {better_cost} for {better_power}. Count the settlement before you hire."
        )
    facts = {"power": power, "better_power": better_power, "saved": saved}
    facts |= {"largest": largest, "better_largest": better_largest}
    facts |= {"cost": whole_cost(instance, played.end.staff), "better_cost": whole_cost(instance, team)}
    needs_foresight = played.future_was_hidden and not _was_foreseeable(played, better_power, solve)
    return Lesson(lambda: _(text, staff=_team(team), **facts), needs_foresight, habit)


def _was_foreseeable(played: Played, better_power: int, solve: Solve) -> bool:
    """Whether a plan made from what was known, for the same products, changes the power the same way."""
    known = played.known
    products = tuple(
        product.model_copy(update={"supply": 0})
        if played.sales and product.name not in played.margins
        else product
        for product in known.products
    )
    power = rules.power(known, staff_of(solve(known.model_copy(update={"products": products})).plan))
    return better_power == played.power or (power - played.power) * (better_power - played.power) > 0


def research(played: Played, better: Sequence[Step]) -> Lesson:
    instance, better_game = played.instance, replace(played, plan=better)
    chips, better_chips = played.end.chips, better_game.end.chips
    if chips != better_chips:
        return _chips_lesson(played, better_game)
    if not chips or most_flyers(better) > most_flyers(played.plan):
        words = _words(
            N_(
                "You spent {yours} on flyers, and a better plan spends {better}. "
                "Against a rival, a flyer costs {cost} and adds up to {edge} to your ask for every unit."
            ),
            yours=sum(sale.flyer_cost for sale in played.sales),
            better=sum(sale.flyer_cost for sale in better_game.sales),
            **(instance.flyers or NO_AID).model_dump(),
        )
        return Lesson(words, played.bids_were_sealed, habits.has_crowded_markets)
    words = _words(
        N_(
            "Your research ended on turn {turn}, and a better plan's on turn {better}. "
            "Research just before the rivals come, on a turn with no good trade."
        ),
        turn=turns_of(played.plan, "research")[-1],
        better=turns_of(better, "research")[-1],
    )
    return Lesson(words, played.future_was_hidden, habits.has_crowded_markets)


def _chips_lesson(played: Played, better: Played) -> Lesson:
    instance, chips, better_chips = played.instance, played.end.chips, better.end.chips
    product = played.main_product or better.main_product or instance.products[0].name
    facts = {"product": product, "count": habits.turns_with_rivals(instance, product)}
    facts |= {"turns": instance.turns, **(instance.research or NO_AID).model_dump()}
    if better_chips > chips:
        habit = partial(habits.is_too_few_chips, chips)
        text = N_(
            "Rivals bid for {product} on {count} of {turns} turns; you had {chips}, and a better plan has "
            "{better}. Against rivals, each chip adds up to {edge} to your ask."
        )
    else:
        habit = partial(habits.is_too_many_chips, chips)
        text = N_(
            "Rivals bid for {product} on {count} of {turns} turns; you had {chips}, and a better plan has "
            "{better}. A chip costs {cost} and a turn, so count the rivals first."
        )
    return Lesson(
        lambda: _(text, chips=_chips(chips), better=_chips(better_chips), **facts),
        played.future_was_hidden,
        habit,
    )


def outbidding(played: Played) -> Lesson:
    chips, extra = played.end.chips, played.extra_chips

    def words() -> str:
        return _(
            "Rivals held your asks down: with {better} from the start, the same sales could have brought "
            "{takings} more. Where rivals crowd a market, research before you trade.",
            better=_chips(chips + extra.chips),
            takings=extra.takings,
        )

    return Lesson(words, played.future_was_hidden, partial(habits.is_too_few_chips, chips))


def pricing(played: Played) -> Lesson:
    instance = played.instance
    turn, yours, better, _gain = max(played.repriced_sales, key=lambda sale: sale.gain)
    if better.sold > yours.sold:
        advice = N_("Check how many buyers the rivals leave at your ask.")
    elif better.market != yours.market:
        advice = N_("Compare the markets before each sale.")
    elif better.flyers < yours.flyers:
        advice = N_("Use a flyer only when it adds more than it costs.")
    else:
        advice = N_("Ask the highest price at which your units still sell.")

    def words() -> str:
        return _(
            "On turn {turn} you sold {yours} for a margin of {margin}; {better} would have made {more}. "
            "{advice}",
            turn=turn,
            yours=sale_in_words(instance, yours),
            margin=margin_of(instance, yours),
            better=sale_in_words(instance, better),
            more=margin_of(instance, better),
            advice=_(advice),
        )

    lesson = Lesson(words, played.bids_were_sealed)
    return lesson._replace(matters_in=habits.has_crowded_markets) if better.sold > yours.sold else lesson


def idle(played: Played) -> Lesson:
    instance = played.instance
    words = _words(
        N_(
            "You did nothing on {count} of the {turns} turns when the company was open. "
            "Use every turn: when you cannot sell well, buy for the next sale."
        ),
        count=len(idle_turns(instance, [turn.step for turn in played.ledger])),
        turns=sum(not day.closed for day in instance.calendar),
    )
    return Lesson(words)


def timing(played: Played, better: Sequence[Step], amount: int) -> Lesson:
    instance, hires = played.instance, turns_of(played.plan, "hire")
    costs = accounts(instance, played.plan).fixed_parts
    # A player who stopped early could still have sold the stock.
    unsold = costs.unsold if all(day.closed for day in instance.calendar[len(played.plan) :]) else 0
    if unsold >= max(costs.spoiled, WASTE_SHARE * amount):
        text = N_("You ended with unsold stock that cost {cost}. Near the end, buy only what you can sell.")
        return Lesson(_words(text, cost=unsold))
    if costs.spoiled >= WASTE_SHARE * amount:
        text = N_("Stock that cost {cost} spoiled. Sell before a spoil card, and buy after it.")
        return Lesson(_words(text, cost=costs.spoiled), played.future_was_hidden, habits.has_spoilage)
    if hires and hires[-1] - hires[0] > max(len(hires), OPENING_SHARE * instance.turns):
        text = N_(
            "You were still hiring on turn {turn} of {turns}. Staff cost the same on any turn, so hire early."
        )
        return Lesson(_words(text, turn=hires[-1], turns=instance.turns))
    if 0 < _average_trade(played.plan) < min(played.power, SMALL_TRADE_SHARE * _average_trade(better)):
        text = N_(
            "Your average trade was {units}, with a power of {power}. "
            "A small trade takes a whole turn too, so trade in full lots."
        )
        return Lesson(_words(text, units=round(_average_trade(played.plan)), power=played.power))
    margins = {margin_of(instance, sale) for sale in played.sales}
    if len(margins) < 2 or not instance.cards:
        text = N_(
            "You bought on {purchases} of your turns, and sold on {sales}. "
            "Plan back from the last turn, so that each purchase fills a sale."
        )
        words = _words(text, purchases=len(turns_of(played.plan, "buy")), sales=len(played.sales))
        return Lesson(words, played.future_was_hidden)
    text = N_(
        "The margins of your sales ran from {least} to {most}. "
        "Look ahead: buy on the poor turns, and have stock ready for the good ones."
    )
    return Lesson(_words(text, least=min(margins), most=max(margins)), played.future_was_hidden)


def _words(text: str, **facts: object) -> Callable[[], str]:
    return lambda: _(text, **facts)


def _team(team: Staff) -> str:
    if not any(team):
        return _("nobody")
    return recruits({"do": "hire", "part_time": team.part_time, "full_time": team.full_time})


def _chips(count: int) -> str:
    return _("no chips") if not count else _("1 chip") if count == 1 else _("{count} chips", count=count)


def _average_trade(plan: Sequence[Step]) -> float:
    units = _trades(plan)
    return sum(units) / len(units) if units else 0


def _trades(plan: Sequence[Step]) -> list[int]:
    """The units of each purchase and each offer."""
    return [step["units"] for step in plan if step["do"] == "buy" or step["do"] == "sell"]
