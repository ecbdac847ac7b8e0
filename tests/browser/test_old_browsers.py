"""Older browsers, imitated by deleting what they lack before the page loads."""

import pytest
from playwright.sync_api import expect

from core.i18n import catalogue
from tests.browser.driver import HIRE, PHONE, Visitor

# What at least one of Safari 17.0, Chrome 112 and Firefox 121 does not have.
OLDEST_SUPPORTED = """
const remove = (owner, names) => names.split(" ").forEach((name) => delete owner[name]);
remove(Iterator.prototype, "toArray map filter take drop flatMap reduce forEach some every find");
remove(Set.prototype, "union intersection difference symmetricDifference");
remove(Set.prototype, "isSubsetOf isSupersetOf isDisjointFrom");
remove(Element.prototype, "checkVisibility setHTMLUnsafe moveBefore");
remove(HTMLElement.prototype, "showPopover hidePopover togglePopover");
remove(Document.prototype, "startViewTransition");
remove(Uint8Array.prototype, "toBase64 toHex");
remove(Map.prototype, "getOrInsert getOrInsertComputed");
remove(Promise, "withResolvers try");
remove(URL, "parse canParse");
remove(Intl, "Segmenter DurationFormat");
remove(globalThis, "Iterator Float16Array requestIdleCallback scheduler navigation URLPattern Temporal");
delete Object.groupBy, delete Map.groupBy, delete Array.fromAsync;
delete AbortSignal.any, delete RegExp.escape;
"""
SAFARI_16 = """RegExp = new Proxy(RegExp, { construct(Real, [source, flags]) {
  if (flags?.includes("v")) throw new SyntaxError("Invalid flags");
  return new Real(source, flags);
} });"""
FIREFOX_120 = "CSS.supports = (condition) => !condition.includes(':has(')"
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('Denied') } })"
FULL_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('Quota exceeded') }"


@pytest.fixture
def lacking(browser, server):
    visitors = []

    def browser_without(script, **context):
        visitors.append(Visitor(browser, server.url, PHONE, **context))
        visitors[-1].page.add_init_script(script)
        return visitors[-1]

    yield browser_without
    for visitor in visitors:
        visitor.context.close()


def test_the_oldest_supported_browsers_play_and_draw_charts(lacking):
    player = lacking(OLDEST_SUPPORTED).go("management")
    assert player.page.evaluate("[typeof Iterator, typeof [].keys().map]") == ["undefined"] * 2
    player.tap(HIRE).settle().press("Optimize").sees("proven optimal")
    expect(player.page.locator(".main-svg").first).to_be_visible()
    player.go("ramen").drag_shop(0, 2.5, 4).press("Undo")
    player.go("queens").place_queen(0, 0).press("Undo")
    player.go("no-such-page").go("class").press("Make a room").sees("Next round")
    assert player.errors == []


@pytest.mark.parametrize(
    ("script", "context", "opening"),
    [
        (SAFARI_16, {}, "This browser is too old"),
        (FIREFOX_120, {}, "This browser is too old"),
        (NO_STORAGE, {}, "This browser blocks"),
        (FULL_STORAGE, {}, "This browser blocks"),
        ("", {"java_script_enabled": False}, "Parlour needs JavaScript"),
    ],
    ids=["Safari 16", "Firefox 120", "no storage", "full storage", "no JavaScript"],
)
def test_an_unfit_browser_is_told_why_in_its_language(lacking, server, script, context, opening):
    page = lacking(script, locale="ja-JP", **context).page
    page.goto(f"{server.url}/class")
    [message] = [text for english, text in catalogue("ja").items() if english.startswith(opening)]
    assert page.locator("body").inner_text().strip() == message
