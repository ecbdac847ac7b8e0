"""Playing Parlour's pages in Chromium, for browser tests and benchmarks."""

import os
import shutil
from contextlib import suppress
from copy import copy
from urllib.parse import urlsplit

from playwright.sync_api import Error, expect

DESKTOP = {"viewport": {"width": 1280, "height": 860}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALL_PHONE = PHONE | {"viewport": {"width": 375, "height": 553}}
HIRE, WAIT, BUY, SELL = (f".tile.{kind} > button:first-child" for kind in ("hire", "wait", "buy", "sell"))
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 90_000  # a first solve may have to compile

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    """The system's Chromium if there is one, else Playwright's own."""
    names = (os.environ.get("PARLOUR_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None), args=QUIET
    )


class Visitor:
    """One person's browser, with its own storage."""

    def __init__(self, browser, url, device=DESKTOP, **context):
        self.url, self.errors, self.hosts, self.heard = url, [], set(), []
        self.context = browser.new_context(**device, **context)
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("requestfinished", self._overhear)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))
        self.page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: self.heard.append(frame))
        )

    def _overhear(self, request):
        if request.method == "POST":
            with suppress(Error):  # the page has moved on
                self.heard.append(request.response().body())

    def go(self, address):
        self.page.goto(address if "://" in address else f"{self.url}/{address}")
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.settle()

    def back(self):
        self.page.evaluate("new Promise((done) => { addEventListener('popstate', done); history.back() })")
        return self.settle()

    def settle(self):
        """Wait until every command is answered and the page is drawn."""
        self.page.locator('.surface[aria-busy="false"] .page').wait_for()
        return self

    def press(self, name):
        """A button, or a link on the page."""
        surface = self.page.locator(".surface")
        named = {"name": name, "exact": True}
        surface.get_by_role("button", **named).or_(surface.get_by_role("link", **named)).first.click()
        return self.settle()

    def upload(self, label, file):
        self.page.get_by_label(label).set_input_files(file)
        return self

    def download(self, name):
        with self.page.expect_download() as started:
            self.press(name)
        return started.value.path()

    def tap(self, selector):
        """Even if it is marked as disabled: it then says why."""
        self.page.locator(selector).first.dispatch_event("click")
        return self

    def can_tap(self, selector):
        return self.page.locator(f'{selector}[aria-disabled="false"]').count() > 0

    def another_tab(self):
        other = copy(self)
        other.page = self.context.new_page()
        return other.go(self.page.url)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        return self

    def choose(self, option):
        """One of a row of options."""
        self.page.locator(".switch").get_by_text(option, exact=True).first.click()
        return self.settle()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).first.fill(text)
        return self

    def has_heard(self, text):
        """Whether the server has ever sent this to the browser."""
        return any(text.encode() in frame for frame in self.heard)

    def figure(self, name):
        return self.page.locator(f'[data-figure="{name}"]').first

    def verdict(self, who):
        return self.page.locator(f".verdict .{who} dd").first

    def cell(self, x, y):
        """Where a point of the ramen lot, in cells, is on the screen."""
        return self.page.locator(".playing .lot").last.evaluate(
            "(lot, [x, y]) => { const at = new DOMPoint(x * 40, y * 40).matrixTransform(lot.getScreenCTM());"
            " return [at.x, at.y] }",
            [x, y],
        )

    def drag_shop(self, shop, x, y, touch=False):
        """From the tray, until its centre is at that point of the lot."""
        item = self.page.locator(f'.tray [data-shop="{shop}"]').last
        item.hover()
        box = item.bounding_box()
        self.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), self.cell(x, y), touch)
        return self.settle()

    def drag(self, start, end, touch=False):
        path = [[a + (b - a) * step / 5 for a, b in zip(start, end, strict=True)] for step in range(6)]
        if touch:
            screen = self.context.new_cdp_session(self.page)
            for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 5, path, strict=True):
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=5)
            self.page.mouse.up()

    def place_queen(self, column, row):
        squares = self.page.locator(".playing .squares").last
        side = squares.bounding_box()["width"] / int(squares.get_attribute("viewBox").split()[-1])
        squares.click(position={"x": (column + 0.5) * side, "y": (row + 0.5) * side})
        return self.settle()
