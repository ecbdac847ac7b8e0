import pytest

from core.games import instance_from
from core.games.ramen.game import GAME
from core.games.ramen.presets import BIG_HALL, HALL, large_hall, random_hall
from tests.reference import cases


def essence(instance):
    shops = [(shop.width, shop.height, shop.door, shop.value) for shop in instance.shops]
    return instance.width, instance.height, instance.rotations, instance.blocked, shops


@pytest.mark.parametrize("name", GAME.presets)
def test_presets_are_reference_cases(name):
    assert essence(GAME.new(name)) in [essence(instance_from(case["instance"])) for case in cases("ramen")]


@pytest.mark.parametrize("name", [name for name, preset in GAME.presets.items() if preset.deal])
def test_a_seed_names_one_puzzle(name):
    assert GAME.new(name, 7) == GAME.new(name, 7) != GAME.new(name, 8)


@pytest.mark.parametrize("recipe", [HALL, BIG_HALL, large_hall(20), large_hall(100), large_hall(200)])
def test_random_halls_follow_their_recipe(recipe):
    for seed in range(10):
        hall = random_hall(seed, recipe)
        assert recipe.shops[0] <= len(hall.shops) <= recipe.shops[1]
        assert recipe.width[0] <= hall.width <= recipe.width[1]
        assert recipe.height[0] <= hall.height <= recipe.height[1]
        assert 0.9 <= sum(shop.area for shop in hall.shops) / (hall.width * hall.height) <= 1.3
        assert len(set(hall.blocked)) in (0, 3)
        assert len({shop.name for shop in hall.shops}) == len(hall.shops)
