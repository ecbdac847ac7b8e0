"""Who a browser is outlasts a purge of its storage, and moves with the private link."""

import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.driver import HIRE, PHONE
from tests.browser.test_class import open_room
from tests.browser.test_every_page import check
from tests.wire import DIRECT

TOKEN = "localStorage['parlour-token']"


def purge(visitor):
    """As Safari does: everything that a script stored goes, and the server's cookies stay."""
    visitor.page.evaluate("localStorage.clear(); sessionStorage.clear()")
    return visitor.reload()


def test_a_seat_and_a_room_outlast_a_purge(visit):
    host, _code, [player] = open_room(visit, "Ann")
    purge(player).sees("You are in")
    purge(host).sees("Next round")
    [cookie] = [cookie for cookie in player.context.cookies() if "parlour" in cookie["name"]]
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert cookie["expires"] > player.page.evaluate("Date.now() / 1000") + 300 * 86_400


def test_a_token_from_before_the_cookie_is_kept_and_copied(visit):
    player, earlier = visit("class"), "ab" * 24
    player.page.evaluate(f"{TOKEN} = '{earlier}'")
    player.reload().press("Make a room").sees("Next round")
    assert purge(player).sees("Next round").page.evaluate(TOKEN) == earlier


def test_a_seat_needs_no_cookie(visit):
    _host, _code, [player] = open_room(visit, "Ann")
    player.context.clear_cookies()
    player.reload().sees("You are in")


def test_another_site_can_neither_read_the_cookie_nor_set_it(server):
    """A browser lets it send a plain request. For one with our header, it needs the server's consent."""
    headers = {"Origin": "http://other.test", "Cookie": f"parlour-token-{server.port}={'ab' * 24}"}
    consent = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "parlour-token"}
    for method, more in (("POST", {}), ("OPTIONS", consent)):
        request = urllib.request.Request(f"{server.url}/parts/token", headers=headers | more, method=method)
        with pytest.raises(urllib.error.HTTPError) as refusal:
            DIRECT.open(request)
        assert not {"set-cookie", "access-control-allow-origin"} & set(map(str.lower, refusal.value.headers))


def test_the_private_link_brings_a_seat_to_a_browser_that_keeps_its_own_game(visit):
    _host, code, [phone] = open_room(visit, "Ann")
    phone.press("Keep this seat with my private link").press("My private link")
    check(phone)
    link = phone.page.get_by_label("Link", exact=True).input_value()

    other = visit("management", PHONE).tap(HIRE).settle().go(link).sees("Is this your own link?")
    check(other)
    assert other.page.url.endswith("/my-games")
    other.press("Yes, it is mine").press(f"{code} · Ann").sees("You are in")
    for browser in (other, phone):
        expect(browser.go("my-games").page.locator(".saved .result")).to_have_count(1)

    elsewhere = visit("my-games").tap(".private-link summary")
    elsewhere.fill("Paste your private link", link).press("Open").press("Yes, it is mine").sees("Steps: 1")

    phone.press("Someone else has my link").press("Lock the others out").sees("no longer work")
    assert phone.press("My private link").page.get_by_label("Link", exact=True).input_value() != link
    other.go(link).sees("has been replaced").sees("Nothing here yet")
    assert other.page.url.endswith("/my-games")
