import pytest

from core.contract.errors import InvalidInput
from core.games import instance_from
from core.games.management.game import GAME
from core.games.management.instance import MAX_MONEY
from core.games.management.presets import CLASSIC, MARKET
from tests.reference import cases

REFERENCE = {case["name"]: case["instance"] for case in cases("management")}
RISE = {"turn": 1, "kind": "price", "product": "A", "change": MAX_MONEY}
RIVAL = {"turn": 1, "kind": "rival", "region": "Tokyo", "product": "A", "bid": 1, "units": 1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"turns": 501}, "turns: must be at most 500"),
        ({"funds": 10**30}, "funds: must be at most"),
        ({"funds": 1.5}, "funds: must be a whole number"),
        ({"face_down": 1}, "face_down: must be true or false"),
        ({"storge": 3}, "storge: there is no such field"),
        ({"products": MARKET["products"] * 2}, r"products\[3\]: 'A' is listed twice"),
        ({"markets": MARKET["markets"] * 2}, r"markets\[6\]: .*Sapporo.* is listed twice"),
        ({"products": CLASSIC["products"]}, r"markets\[0\].product: there is no product 'A'"),
        ({"full_time": CLASSIC["full_time"] | {"max": 10**6}}, "full_time: a full staff's power"),
        ({"cards": [{"turn": 36, "kind": "closed"}]}, r"cards\[0\].turn: the last turn is 35"),
        ({"cards": [{"turn": 1, "kind": "flood"}]}, r"cards\[0\]: 'kind' must be one of"),
        ({"cards": [RISE | {"product": "Z"}]}, r"cards\[0\].product: there is no product 'Z'"),
        ({"cards": [RIVAL]}, r"cards\[0\].region: there is no market for 'A' in 'Tokyo'"),
        ({"cards": [RISE, RISE]}, "cards: the price changes of 'A' on turn 1"),
    ],
)
def test_a_bad_instance_names_the_field_and_the_cause(change, message):
    with pytest.raises(InvalidInput, match=message):
        instance_from(MARKET | change)


@pytest.mark.parametrize(
    "step", [{"do": "fly"}, {"do": "buy", "units": True, "product": "C"}, {"do": "wait", "units": 1}, "wait"]
)
def test_a_malformed_step_is_invalid(step):
    with pytest.raises(InvalidInput, match="Step 1"):
        GAME.read_plan([step])


def test_null_means_left_out():
    nulls = dict.fromkeys(("name", "storage", "research", "flyers", "cards", "face_down"))
    instance = instance_from(CLASSIC | nulls)
    assert instance.to_json() == GAME.new("classic").to_json() == REFERENCE["classic"]
    assert (
        GAME.referee(instance, GAME.read_plan([{"do": "hire", "part_time": 1, "full_time": None}])).score
        == 290
    )


def test_look_ups_do_not_change_equality():
    used, fresh = GAME.new(seed=5), GAME.new(seed=5)
    GAME.bound(used)
    assert (used, hash(used)) == (fresh, hash(fresh))


@pytest.mark.parametrize("seed", [1, 2, 3, 6, 9, 11])
def test_a_seed_always_deals_the_same_market(seed):
    assert GAME.new("market", seed).to_json() == REFERENCE[f"market-{seed}"]


def test_a_gentle_deal_has_no_mishaps():
    kinds = {card.kind for seed in range(20) for card in GAME.new("gentle", seed).cards}
    assert kinds == {"price", "rival"}
