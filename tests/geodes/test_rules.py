import pytest
from hypothesis import given

from core.contract.errors import IllegalStep, InvalidInput
from core.games import instance_from
from core.games.geodes.game import GAME
from core.games.geodes.instance import KINDS, MAX_COST, MAX_MINUTES, Blueprint, Geodes, Minerals
from core.games.geodes.rules import State, how_soon, state_after
from core.solving.solve import solve
from tests.geodes.oracle import EXAMPLE, START, positions, successors
from tests.reference import cases

PUZZLE = Geodes.of(EXAMPLE, 24)


@pytest.mark.parametrize("case", cases("geodes"), ids=lambda case: case["name"])
def test_reference_plans_score_their_best(case):
    instance = instance_from(case["instance"])
    assert GAME.referee(instance, GAME.read_plan(case["plan"])).score == case["best"]
    assert instance.to_json() == case["instance"]


def test_a_robot_gathers_from_the_minute_after_it_is_built():
    states = GAME.referee(PUZZLE, ["wait", "wait", "clay", "wait"]).states
    assert states[3:] == [State(3, Minerals(1, 1), Minerals(1, 0)), State(4, Minerals(1, 1), Minerals(2, 1))]


@given(positions())
def test_the_referee_agrees_with_the_oracle(position):
    instance, plan = position
    state = START
    for step in plan:
        state = successors(instance.blueprint, state)[step]
    assert state_after(instance, plan) == (len(plan), *state)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (["wait", "clay"], "Step 2: The clay robot costs 2 ore, and you have 1."),
        (["wait"] * 3 + ["obsidian"], "Step 4: The obsidian robot costs 14 clay, and you have 0."),
        (["wait"] * 25, "Step 25: The game ends after minute 24."),
    ],
)
def test_an_illegal_step_is_named(plan, message):
    with pytest.raises(IllegalStep) as fault:
        GAME.referee(PUZZLE, plan)
    assert str(fault.value) == message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"minutes": MAX_MINUTES + 1}, "minutes: must be at most 64"),
        ({"minutes": 0}, "minutes: must be at least 1"),
        ({"ore": {"ore": 0}}, "costs.ore.ore: must be at least 1"),
        ({"clay": {"ore": MAX_COST + 1}}, "costs.clay.ore: must be at most"),
        ({"geode": {"ore": 2, "clay": 7}}, "costs.geode.clay: there is no such field"),
    ],
)
def test_a_bad_field_is_named(change, message):
    data = PUZZLE.to_json()
    (data if "minutes" in change else data["costs"]).update(change)
    with pytest.raises(InvalidInput, match=message):
        instance_from(data)


@given(positions())
def test_how_soon_is_the_fewest_waits_that_make_a_robot_legal(position):
    instance, plan = position
    soon = how_soon(instance, state_after(instance, plan))
    waiting = GAME.referee(instance, plan + ["wait"] * (instance.minutes - len(plan))).states[len(plan) : -1]
    for kind in KINDS:
        legal = [kind in successors(instance.blueprint, state[1:]) for state in waiting]
        assert soon[kind] == (legal.index(True) if any(legal) else None)


def test_a_wish_stands_for_the_waits_and_the_robot():
    assert GAME.steps_for(PUZZLE, ["wait"], {"save_for": "ore"}) == ["wait", "wait", "wait", "ore"]
    assert GAME.steps_for(PUZZLE, [], "wait") == ["wait"]


@pytest.mark.parametrize(
    ("plan", "kind", "reason"),
    [
        ([], "geode", "needs obsidian, and no robot gathers that yet"),
        (["wait"] * 20 + ["clay"], "obsidian", "ends before you can pay for the obsidian robot"),
        (["wait"] * 24, "ore", "ends after minute 24"),
    ],
)
def test_a_hopeless_wish_says_why(plan, kind, reason):
    with pytest.raises(IllegalStep, match=reason):
        GAME.steps_for(PUZZLE, plan, {"save_for": kind})


@pytest.mark.parametrize("wish", [{"save_for": "wait"}, {"save": "ore"}, {}, "gold", 3, None, ["ore"]])
def test_a_malformed_wish_is_refused(wish):
    with pytest.raises(InvalidInput):
        GAME.steps_for(PUZZLE, [], wish)


@pytest.mark.parametrize(
    ("before", "step", "better", "words"),
    [
        (["wait"] * 2, "wait", "clay", "Minute 3: You waited when you could pay for the clay robot."),
        (["wait"] * 4, "ore", "clay", "would have gathered 19 clay"),
        (["wait"] * 2, "clay", "wait", "could then have built the ore robot in minute 5"),
        (["wait"] * 20, "clay", "wait", "too late"),
        (["wait"] * 12 + ["ore"] * 3, "ore", "clay", "as much ore as you could spend"),
    ],
)
def test_reasons_speak_of_the_game(before, step, better, words):
    assert words in GAME.explain(PUZZLE, before, step, better)


@pytest.mark.parametrize("name", [name for name, preset in GAME.presets.items() if preset.deal])
def test_every_deal_has_several_geodes(name):
    deals = [GAME.new(name, seed) for seed in range(30)]
    assert min(solve(deal).score for deal in [GAME.new(name), *deals]) >= 3
    assert len(set(deals)) > 20
    assert GAME.new(name, 7) == deals[7]


def test_a_seed_keeps_its_puzzle():
    assert GAME.new(seed=1) == Geodes.of(Blueprint(2, 2, 3, 6, 3, 9), 24)
