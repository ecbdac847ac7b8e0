import hashlib
import json
import subprocess
import sys
from pathlib import Path
from statistics import mean

import pytest

from core.games.management import rules, shifting
from core.games.management.game import GAME
from core.games.management.margins import market_margins, product_margins
from core.games.management.news import news
from core.solving.solve import solve
from tests.management.recipes import Recipe, play, recipes, share_of_par
from tests.management.test_rules import market, price, rival

ROOT = Path(__file__).parents[2]

# Players share a deal by its preset and seed, so these must never change.
# The first five were computed with release 0.1.
DIGESTS = {
    "lesson": "dd40c719d7abe11a",
    "gentle": "fec8a7d0e1e93f73",
    "classic": "e626407c5ae03bf0",
    "season": "4400cb409723004f",
    "market": "28617c74ca6f7ed2",
    "shifting": "c059e1981bccbb5c",
    "shifting-long": "ff6b7cea29993ec5",
}


@pytest.mark.parametrize("preset", GAME.presets)
def test_a_preset_and_seed_always_give_the_same_deal(preset):
    seeds = [None, *range(50), 999_999_999] if GAME.presets[preset].deal else [None]
    text = json.dumps([GAME.new(preset, seed).to_json() for seed in seeds], sort_keys=True)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == DIGESTS[preset]


def test_dealing_needs_no_numba():
    script = (
        "import sys, core.games.management.game as m; m.GAME.new(seed=3); sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("turns", range(1, 9))
def test_a_game_too_short_for_a_clear_leader_is_still_dealt(turns):
    assert {shifting.deal(seed, turns).turns for seed in range(8)} == {turns}


def test_shifting_deals_differ_in_what_matters():
    deals = [GAME.new(seed=seed) for seed in range(40)]
    leaders = set()
    for deal in deals:
        margins = product_margins(deal)
        second, best = sorted(margins, key=margins.get)[-2:]
        assert margins[best] >= 1.3 * margins[second]
        leaders.add((best, deal.products[deal.product_index[best]].supply > 10))
    assert len(leaders) == 6  # each product, in small lots and in large ones
    headlines = " ".join(line for deal in deals for line in news(deal))
    assert all(word in headlines for word in ("Boom", "Price war", "dries up", "costly", "cheap"))


def test_reading_a_shifting_deal_beats_every_blind_recipe():
    shares = []
    for seed in range(20):
        deal = GAME.new("shifting", seed)
        par = solve(deal).score
        shares.append([share_of_par(deal, play(deal, recipe), par) for recipe in recipes(deal)])
    assert max(map(mean, zip(*shares, strict=True))) < 0.65
    assert 0.75 < mean(map(max, shares)) < 0.88


def test_a_markets_margin_counts_price_changes_rivals_and_research():
    deal = market(price(2, 3), rival(3, 22, 8), price(4, -20))
    nagoya = deal.market_index["Nagoya", "B"]
    assert market_margins(deal)[nagoya][:4] == [12 * 11, 12 * 14, 12 * 7, 0]
    assert market_margins(deal, chips=1)[nagoya][2] == 12 * 9


def test_a_recipe_is_followed_flaws_and_all():
    deal, recipe = market(turns=20), Recipe("B", staff=0.5, chips=2)
    sound = rules.ledger(deal, play(deal, recipe))
    assert (sound[-1].after.staff, sound[-1].after.chips) == ((3, 4), 2)
    assert {turn.step["product"] for turn in sound if "product" in turn.step} == {"B"}
    flawed = rules.ledger(deal, play(deal, recipe._replace(discount=3, idle_turns=frozenset({6, 7}))))
    assert [turn.step["do"] for turn in flawed[5:7]] == ["wait", "wait"]
    assert {turn.sale.ask for turn in flawed if turn.sale} == {26 - 3}  # all in Nagoya
