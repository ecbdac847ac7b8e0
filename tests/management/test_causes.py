from random import Random
from statistics import mean

import pytest
from hypothesis import given

from core.contract.causes import Hindsight, Solved
from core.games import instance_from
from core.games.management import variations
from core.games.management.causes import FIXES
from core.games.management.game import GAME
from core.games.management.instance import WAIT
from core.games.management.presets import MARKET
from core.solving.causes import diagnose
from core.solving.solve import Budget, solve
from tests.management.claims import check_lesson
from tests.management.recipes import Recipe, play, recipes
from tests.management.strategies import attempts, trading_attempts
from tests.management.students import FLAWS
from tests.management.test_rules import HIRE, RESEARCH, buy, market, price, rival, sell

NAMES = ["products", "staff", "research", "pricing", "idle", "timing"]
B_ALONE = {"products": MARKET["products"][1:2], "markets": MARKET["markets"][3:4]}
B_AND_C = {  # a lot of B earns 132, and one of C 120
    "products": MARKET["products"][1:],
    "markets": [MARKET["markets"][3], MARKET["markets"][5] | {"price": 20}],
    "storage": 12,
}
CHEAP_C = MARKET["markets"][3::2]  # a lot of C earns 84
TRADING = [HIRE, *[buy(12), sell(12)] * 4]


def score(instance, plan):
    return GAME.referee(instance, plan).score


def checked_causes(instance, plan, known=None, seconds=10):
    """By name. Their sum and every sentence are checked."""
    found = []

    def solve_and_note(variation, keep=(), near=()):
        result = solve(variation, keep, near, budget=Budget(seconds))
        whole = [*result.plan, *[WAIT] * (instance.turns - len(result.plan))]
        # Where research is fixed, it shows as a closed turn.
        days = zip(whole, variation.calendar, instance.calendar, strict=True)
        found.append([RESEARCH if day.closed and not real.closed else step for step, day, real in days])
        return Solved(result.plan, result.score)

    best = solve_and_note(instance, near=plan)
    causes = GAME.causes(Hindsight(instance, plan, best, known or GAME.visible(instance, []), solve_and_note))
    assert [cause.name for cause in causes] == NAMES
    assert min(cause.amount for cause in causes) >= 0
    assert sum(cause.amount for cause in causes) == best.score - score(instance, plan)
    for cause in causes:
        if cause.amount:
            check_lesson(instance, plan, cause.lesson(), best.plan, found)
        assert cause.matters_in(instance) in (True, False)
    return {cause.name: cause for cause in causes}


def first_cause(instance, plan, known=None):
    return max(checked_causes(instance, plan, known).values(), key=lambda cause: cause.amount)


@given(attempts() | trading_attempts())
def test_the_causes_add_up_and_tell_the_truth_with_nothing_hidden(attempt):
    assert not any(cause.needs_foresight for cause in checked_causes(*attempt).values())


@given(trading_attempts())
def test_the_causes_add_up_and_tell_the_truth_with_cards_face_down(attempt):
    instance, plan = attempt
    assert not checked_causes(instance.model_copy(update={"face_down": True}), plan)["idle"].needs_foresight


@given(trading_attempts())
def test_fixing_a_choice_keeps_the_players_score(attempt):
    variation = variations.Variation(*attempt)
    for fix in FIXES:
        variation = fix(variation)
        assert score(variation.instance, variation.plan) - variation.sunk == score(*attempt)


@pytest.mark.parametrize("preset", ["shifting", "season"])
@pytest.mark.parametrize("seed", range(10))
def test_the_lessons_of_dealt_games_are_true(preset, seed):
    instance, random = GAME.new(preset, seed), Random(seed)
    for recipe in random.sample(recipes(instance), 3):
        plan = play(instance, recipe._replace(discount=random.choice((0, 2))))
        checked_causes(instance, plan[: random.choice((8, 20, 20))])


@pytest.mark.parametrize("flaw", FLAWS, ids=lambda flaw: flaw.name)
def test_the_costliest_planted_flaw_is_the_first_cause(flaw):
    games = []
    for seed in range(12):
        instance = GAME.new("shifting", seed)
        good = max(recipes(instance), key=lambda recipe: score(instance, play(instance, recipe)))
        for recipe in flaw.plant(instance, good, Random(seed)):
            plan = play(instance, recipe)
            games.append((score(instance, play(instance, good)) - score(instance, plan), instance, plan))
    _cost, instance, plan = max(games, key=lambda game: game[0])
    assert first_cause(instance, plan).name == flaw.cause


def test_the_best_plan_has_no_loss():
    instance = GAME.new("shifting", 1)
    assert not any(cause.amount for cause in checked_causes(instance, solve(instance).plan).values())


@pytest.mark.parametrize("waits", [0, 14])
def test_stopping_a_best_plan_is_only_idle_turns(waits):
    instance = GAME.new("shifting", 1)
    causes = checked_causes(instance, [*solve(instance).plan[:6], *[WAIT] * waits])
    assert [name for name, cause in causes.items() if cause.amount] == ["idle"]


def test_a_low_ask_is_pricing_to_the_last_coin():
    causes = checked_causes(market(turns=9, **B_ALONE), [*TRADING[:-1], sell(12, ask=20)])
    assert causes["pricing"].amount == 12 * 6
    assert "12 B in Nagoya at 26 would have made 132" in causes["pricing"].lesson()


def test_one_sale_of_the_right_product_does_not_hide_the_wrong_one():
    tokyo = sell(12, product="C", region="Tokyo")
    cause = first_cause(market(turns=13, **B_AND_C), [*TRADING[:3], *[buy(12, "C"), tokyo] * 5])
    assert cause.name == "products"


RIVALS = [rival(turn, 20, 12) for turn in range(1, 21)]


@pytest.mark.parametrize(
    ("instance", "plan", "name", "words"),
    [
        (market(rival(3, 25, 8), turns=3), [HIRE, buy(12), sell(12, ask=26)], "pricing", "how many buyers"),
        (market(turns=3), [HIRE, buy(12), sell(12, flyers=1)], "pricing", "Use a flyer only"),
        (
            market(
                *RIVALS[:10], turns=10, research={"cost": 20, "max": 1, "edge": 6}, flyers=None, **B_ALONE
            ),
            [*TRADING[:3], RESEARCH, *TRADING[3:]],
            "research",
            "Your research ended on turn 4",
        ),
        (
            market(
                *RIVALS, turns=20, research={"cost": 0, "max": 1, "edge": 6}, **B_AND_C | {"markets": CHEAP_C}
            ),
            [HIRE, *[buy(12, "C"), sell(12, product="C", region="Tokyo")] * 9],
            "products",
            "averaged 132 for B, and 84 for your C, with 1 chip",
        ),
    ],
)
def test_rarer_lessons_are_true(instance, plan, name, words):
    assert words in checked_causes(instance, plan)[name].lesson()


def test_a_search_that_is_cut_short_still_adds_up_and_says_so():
    instance = instance_from(GAME.new("market", 7).to_json() | {"storage": None})
    plan = play(instance, Recipe("B", 0.5, 2))[:25]
    checked_causes(instance, plan, seconds=0)
    assert not diagnose(instance, plan, solve(instance, near=plan, budget=Budget(0)), seconds=0).proven


def test_rivals_behind_face_down_cards_need_foresight_but_a_low_ask_does_not():
    instance = market(*RIVALS[:13], turns=13, face_down=True, **B_ALONE)
    causes = checked_causes(instance, [HIRE, *[buy(12), sell(12, ask=19)] * 6])
    assert causes["research"].amount and causes["research"].needs_foresight
    assert causes["pricing"].amount and not causes["pricing"].needs_foresight


@pytest.mark.parametrize("face_down", [False, True])
def test_at_a_table_the_right_ask_needs_foresight_but_spare_staff_does_not(face_down):
    instance = market(price(4, 1), rival(3, 24, 12), turns=9, face_down=face_down, **B_ALONE)
    plan = [HIRE | {"full_time": 9}, buy(12), sell(12, ask=20), *TRADING[3:]]
    causes = checked_causes(
        instance, plan, known=market(price(4, 1), turns=9, face_down=face_down, **B_ALONE)
    )
    assert causes["pricing"].amount and causes["pricing"].needs_foresight
    assert causes["staff"].amount and not causes["staff"].needs_foresight


@pytest.mark.parametrize(("turns", "hidden"), [((3, 5, 7, 9), True), (range(1, 10), False)])
def test_a_slump_needs_foresight_unless_it_showed_on_the_turns_of_the_purchases(turns, hidden):
    instance = market(*[price(turn, -10) for turn in turns], turns=9, face_down=True, **B_AND_C)
    cause = checked_causes(instance, TRADING)["products"]
    assert cause.amount and cause.needs_foresight == hidden


@pytest.mark.parametrize(
    ("name", "habit"),
    [
        ("products", lambda product: Recipe("A", 0.5, 0)),
        ("staff", lambda product: Recipe(product, 1, 0)),
        ("staff", lambda product: Recipe(product, 0.25, 0)),
        ("research", lambda product: Recipe(product, 0.5, 0)),
        ("research", lambda product: Recipe(product, 0.5, 2)),
    ],
)
def test_a_habit_costs_more_where_its_lesson_is_said_to_matter(name, habit):
    games = []
    for seed in range(24):
        instance = GAME.new("shifting", seed)
        product = max("ABC", key=lambda product: score(instance, play(instance, Recipe(product, 0.5, 0))))
        causes = diagnose(instance, play(instance, habit(product)), solve(instance)).causes
        games.append((instance, next(cause for cause in causes if cause.name == name)))
    lesson = max((cause for _instance, cause in games), key=lambda cause: cause.amount)
    chosen, others = (
        mean(cause.amount for instance, cause in games if lesson.matters_in(instance) == matters)
        for matters in (True, False)
    )
    assert chosen > 1.5 * others
