"""The presets' shop and region names are read in the player's language; a user's own stay as typed."""

import re

import pytest

from core.games import game_named
from core.i18n import language, names
from core.solving.solve import solve

RAMEN, MANAGEMENT = game_named("ramen"), game_named("management")
IN_ENGLISH = re.compile("|".join(names.SHOPS + names.REGIONS))


@pytest.fixture(autouse=True, params=["ja", "zh"])
def spoken(request):
    token = language.set(request.param)
    yield
    language.reset(token)


def test_every_name_of_every_preset_is_translated_but_stored_in_english():
    for preset in RAMEN.presets:
        hall = RAMEN.new(preset)
        shown = {hall.shop_name(index) for index in range(len(hall.shops))}
        assert len(shown) == len(hall.shops) and not re.search("[a-z]", "".join(shown))
        assert hall.to_json()["shops"][0]["name"] == "Shoyu"
    for preset in MANAGEMENT.presets:
        company = MANAGEMENT.new(preset)
        for market in company.markets:
            assert market.region.isascii() and not re.search("[a-z]", company.region_name(market.region))


def test_steps_and_reasons_use_the_translated_names():
    company = MANAGEMENT.new("gentle")
    plan = solve(company).plan
    sales = [turn for turn, step in enumerate(plan) if step["do"] == "sell"]
    assert sales
    for turn in sales:
        region = company.region_name(plan[turn]["region"])
        for words in (
            MANAGEMENT.describe(company, plan[turn]),
            MANAGEMENT.explain(company, plan[:turn], {"do": "wait"}, plan[turn]),
            MANAGEMENT.explain(company, plan[:turn], plan[turn] | {"ask": 1}, plan[turn]),
        ):
            assert region in words and not IN_ENGLISH.search(words)


def test_a_list_that_a_user_wrote_stays_as_typed():
    hall = RAMEN.new("first-shops").to_json()
    hall["shops"][0]["name"] = "Score"
    own = RAMEN.instance_type.model_validate(hall)
    assert [own.shop_name(index) for index in range(3)] == ["Score", "Miso", "Shio"]
    company = MANAGEMENT.new("lesson").to_json()
    company["markets"].append({"region": "Paris", "product": "C", "price": 9})
    assert MANAGEMENT.instance_type.model_validate(company).region_name("Home") == "Home"
