from itertools import islice, pairwise, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.contract.search import Request
from core.games import instance_from
from core.games.ramen.game import GAME
from core.games.ramen.genetic import Genes, Settings, search, slides
from core.games.ramen.instance import Ramen, Shop
from core.solving.solve import Budget, solve
from tests.ramen import checker
from tests.ramen.extremes import EXTREMES
from tests.ramen.strategies import positions
from tests.reference import cases


def layout(moves):
    return [
        {"shop": shop, "x": path[-1][0], "y": path[-1][1], "turn": turn} for shop, turn, path in moves if path
    ]


def plain_path(instance, plan, shop, turn, enhanced):
    """Bottom-Left as the textbook puts it, asking the checker about every move."""

    def legal(x, y):
        return checker.legal(instance, [*plan, {"shop": shop, "x": x, "y": y, "turn": turn}])

    def moved(across, down):
        x, y = path[-1][0] + across, path[-1][1] + down
        if legal(x, y):
            path.append((x, y))
        return path[-1] == (x, y)

    spots = [spot for spot in product(range(instance.width), range(instance.height)) if legal(*spot)]
    path = sorted(spots, key=lambda spot: (spot[1] - spot[0], spot[1]))[:1]
    while path:
        start = path[-1]
        while moved(0, 1):
            pass
        while moved(-1, 0) and not enhanced:
            pass
        if path[-1] == start and not moved(-1, 1):
            break
    return path


@given(positions(side=7, most_shops=8), st.randoms(), st.booleans())
def test_shops_slide_as_the_textbook_says(position, rng, enhanced):
    instance, keep = position
    order = sorted(set(range(len(instance.shops))) - {step["shop"] for step in keep})
    rng.shuffle(order)
    genes = Genes(order, [rng.randrange(instance.rotations) for _ in instance.shops], enhanced)
    moves = slides(instance, genes, keep)
    assert [move.shop for move in moves] == order
    for index, (shop, turn, path) in enumerate(moves):
        assert path == plain_path(instance, keep + layout(moves[:index]), shop, turn, enhanced)


def test_the_enhanced_form_drops_into_a_gap_that_the_plain_one_passes():
    shop = Shop(width=1, height=1, door=(0, -1))
    instance = Ramen(width=4, height=3, rotations=1, blocked=[(0, 2), (1, 2), (3, 2)], shops=[shop])
    assert slides(instance, Genes([0], [0], False))[0].path[-1] == (0, 1)
    assert slides(instance, Genes([0], [0], True))[0].path[-1] == (2, 2)


def test_bottom_left_cannot_reach_every_optimum():
    (case,) = [case for case in cases("ramen") if case["name"] == "teach-bottom-left-fails"]
    instance = instance_from(case["instance"])
    every = product(permutations(range(3)), product(range(instance.rotations), repeat=3), (False, True))
    scores = [GAME.referee(instance, layout(slides(instance, Genes(*genes)))).score for genes in every]
    assert max(scores) < case["best"]


@given(positions(side=7, most_shops=6), st.sampled_from(["bottom-left", "enhanced"]))
def test_every_frame_is_legal_and_its_genes_replay_it(position, placement):
    instance, keep = position
    settings = {"population": 4, "generations": 4, "placement": placement}
    result = solve(instance, keep, solver="genetic", settings=settings, tracing=True)
    for frame in result.frames:
        assert checker.legal(instance, frame.plan)
        assert frame.plan == keep + layout(slides(instance, frame.detail, keep))
        assert frame.figures["mean"] <= frame.figures["best"] == GAME.referee(instance, frame.plan).score


def test_a_run_is_repeatable_and_improves():
    def run(seed):
        budget = Budget(iterations=30)
        return solve(GAME.new("hall"), solver="genetic", budget=budget, seed=seed, tracing=True).frames

    frames = run(1)
    assert frames == run(1) != run(2)
    assert [frame.iteration for frame in frames] == list(range(1, 31))
    assert all(old.figures["best"] <= new.figures["best"] for old, new in pairwise(frames))
    assert frames[0].figures["mean"] < frames[-1].figures["mean"]


@pytest.mark.parametrize("name", EXTREMES)
def test_extremes(name):
    run = islice(search(Request(EXTREMES[name], settings=Settings(population=2, generations=2))), 30)
    found = [progress.plan for progress in run if progress.plan]
    assert bool(found) == (name not in ("no shops", "one cell", "all blocked"))
    assert all(checker.legal(EXTREMES[name], plan) for plan in found)
