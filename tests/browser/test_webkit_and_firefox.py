"""A solo game and a class round in the real WebKit and the real Firefox, through WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.driver import HIRE, PATIENCE_MS, WAIT


def program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(
        f"NO {names[0]}: .ci/run shows how to get it"
    )


@contextmanager
def webkit():
    driver, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {
                "DISPLAY": f":{screen.stdout.readline().strip()}",
                "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            }
            service = webdriver.WebKitGTKService(driver, env=os.environ | display)
            with webdriver.WebKitGTK(service=service) as browser:
                yield browser
        finally:
            screen.terminate()


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Person:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        repainted = [StaleElementReferenceException, ElementClickInterceptedException]
        self.until = WebDriverWait(browser, PATIENCE_MS / 1000, 0.05, repainted).until

    def find(self, selector, by=By.CSS_SELECTOR):
        return self.until(lambda browser: browser.find_element(by, selector))

    def settle(self):
        self.find('.surface[aria-busy="false"] .page')
        return self

    def go(self, address):
        self.browser.get(f"{self.url}/{address}")
        return self.settle()

    def centred(self, selector, by=By.CSS_SELECTOR):
        element = self.find(selector, by)
        self.browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def tap(self, selector, by=By.CSS_SELECTOR):
        self.until(lambda browser: self.centred(selector, by).click() or True)
        return self.settle()

    def press(self, name):
        return self.tap(
            f"//*[@class='page']//button[descendant::text()[normalize-space()='{name}']]", By.XPATH
        )

    def sees(self, text, selector=".page"):
        """WebKit's driver leaves clipped names out of an element's `text`, so this asks the page."""
        self.until(lambda browser: text in self.find(selector).get_property("innerText"), f"no {text}")
        return self


@pytest.fixture(scope="module", params=[webkit, firefox])
def person(request, server):
    with request.param() as browser:
        browser.set_window_size(1280, 1000)
        yield Person(browser, server.url)


def test_a_solo_game(person):
    person.go("management?preset=classic").tap(HIRE).tap(WAIT).sees("3", '[data-figure="turn"]')
    person.press("Optimize").sees("proven optimal")
    assert person.find(".main-svg").is_displayed()

    person.go("ramen")
    drag = webdriver.ActionChains(person.browser).click_and_hold(person.centred('.tray [data-shop="0"]'))
    drag.move_by_offset(-20, 0).move_to_element(person.find(".playing .lot")).release().perform()
    person.find(".playing .lot [data-shop]")

    person.settle().browser.execute_script("localStorage.clear()")  # the cookie brings the games back
    person.go("my-games").sees("Steps: 2").sees("Steps: 1")


def test_a_class_round(person, visit):
    """It hosts one round and plays in another, and Chromium takes the other part."""
    person.go("class").press("Make a room")
    player = visit(f"class?room={person.find('[data-figure=code]').text}")
    player.fill("Your nickname", "Bo").press("Join")
    person.sees("Bo").press("Start the round")
    player.tap(HIRE).settle()
    person.press("End the round").press("Reveal")
    player.sees("proven optimal")

    host = visit("class").press("Make a room")
    person.go(f"class?room={host.figure('code').inner_text()}").find("#nickname").send_keys("Ann")
    person.press("Join").sees("You are in")
    host.press("Start the round")
    person.tap(HIRE).tap(WAIT).press("I am done")
    host.sees("Done: 1").press("End the round").press("Reveal")
    person.sees("proven optimal")
