"""What moves in the ramen hall, seen by setting the animations' clocks."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SMALL_PHONE

SET_CLOCK = """(element, share) => {
    const [animation] = element.getAnimations();
    const { delay, duration } = animation.effect.getTiming();
    animation.pause();
    animation.currentTime = delay + share * duration;
}"""
CELL_OF = """(element) => {
    const { e, f } = element.ownerSVGElement.getScreenCTM().inverse().multiply(element.getScreenCTM());
    return [e / 40, f / 40];
}"""
MIDDLES = """(shops) => shops.map((shop) => shop.querySelector(".eaves").getBoundingClientRect())
    .filter((box) => box.width > 1).map((box) => {
        const middle = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
        const { x, y } = middle.matrixTransform(shops[0].ownerSVGElement.getScreenCTM().inverse());
        const scale = shops[0].ownerSVGElement.getScreenCTM().a;
        return [x, y, box.width / scale, box.height / scale].map(Math.round);
    })"""


def test_a_customer_walks_in_and_takes_no_tap(visit):
    player = visit("ramen?preset=first-shops", SMALL_PHONE).drag_shop(0, 1.5, 1, touch=True)
    customer = player.page.locator(".customer")
    # The route is 4.5 cells long: 2 to the lot, 1 to the door, 1 through it and a half to the middle.
    for walked, cell in ((0, [-1.5, 2.5]), (3, [1.5, 2.5]), (4.5, [1.5, 1]), (2.5, [1, 2.5])):
        customer.evaluate(SET_CLOCK, walked / 4.5)
        assert customer.evaluate(CELL_OF) == pytest.approx(cell, abs=0.01)
    assert not player.page.evaluate(
        "([x, y]) => document.elementFromPoint(x, y).closest('.customer')", player.cell(1, 2.5)
    )


def test_the_shops_slide_from_your_layout_to_the_best_and_back(visit):
    player = visit("ramen?preset=food-court").drag_shop(0, 3.5, 3).press("Optimize").sees("Added")
    seen = []
    for share in (0, 0.5, 0.95):
        player.page.locator(".between").evaluate(SET_CLOCK, share)
        seen.append(player.page.locator(".slider").evaluate_all(MIDDLES))
    expect(player.choose("Best").page.locator(".between")).to_have_count(0)
    best = player.page.locator(".compared .shop").evaluate_all(MIDDLES)
    yours = [[140, 120, 196, 156]]
    assert len(best) > 1 and seen == [yours, best, yours]


def test_nothing_moves_under_reduced_motion(visit):
    player = visit("ramen?preset=first-shops", reduced_motion="reduce").drag_shop(0, 1.5, 1)
    moving = "(page) => page.getAnimations({ subtree: true }).length"
    assert player.page.locator(".customer").evaluate(CELL_OF) == pytest.approx([1, 2.5], abs=0.01)
    assert player.page.locator(".page").evaluate(moving) == 0
    player.press("Optimize").sees("Added")
    assert player.page.locator(".page").evaluate(moving) == 0
    still = player.page.locator(".slider").evaluate_all(MIDDLES)
    expect(player.choose("Best").page.locator(".between")).to_have_count(0)
    assert still and still == player.page.locator(".compared .shop").evaluate_all(MIDDLES)
