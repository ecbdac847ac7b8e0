"""On loopback: the image's steps behind Caddy, and Community Cloud's conditions."""

import csv
import json
import os
import re
import shutil
import sqlite3
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from playwright.sync_api import expect

from core.games import game_named
from tests.browser.driver import PHONE
from tests.programs import caddy, last_word_after, listens, running, wait_for
from tests.server import ROOT, free_port

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text()


def copy_as_the_image_does(folder):
    """`core` is only linked, to share its compiled kernels and save minutes."""
    folder.mkdir(parents=True)
    for names in re.findall(r"^COPY (?:--\S+ )?(.+) \S+$", DOCKERFILE, re.MULTILINE):
        for name in names.split():
            copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
            (os.symlink if name == "core" else copy)(ROOT / name, folder / name)
    return folder


def test_a_round_over_https_with_an_upload_a_restart_and_a_download(visit, tmp_path):
    app, port, outside = copy_as_the_image_does(tmp_path / "app"), free_port(), free_port()
    site = SimpleNamespace(url=f"https://127.0.0.1:{outside}")
    _python, *command = json.loads(re.search("^CMD (.+)", DOCKERFILE, re.MULTILINE)[1])
    settings = {"PARLOUR_PUBLIC_URL": site.url, "PARLOUR_DATABASE_URL": f"sqlite:///{tmp_path}/parlour.db"}

    @contextmanager
    def parlour():
        with running([sys.executable, *command, "--port", port], app, **settings) as process:
            key_link = last_word_after("Keep this link private", process)
            wait_for(lambda: listens(port))
            yield key_link

    puzzle = tmp_path / "puzzle.json"
    puzzle.write_text(json.dumps(game_named("management").new("gentle", 1).to_json()))
    sites = (ROOT / "deploy" / "Caddyfile").read_text().replace("8501", str(port))
    with caddy(tmp_path, sites, outside, DOMAIN=f"127.0.0.1:{outside}"):
        with parlour() as key_link:
            player = visit("class", PHONE, at=site, ignore_https_errors=True).sees("needs its key")
            host = visit(key_link, at=site, ignore_https_errors=True).press("Make a room").sees("Next round")
            link = host.page.locator(".invitation .link").inner_text()
            assert link.startswith(f"{site.url}/class?room=")
            player.go(link).fill("Your nickname", "Ann").press("Join").sees("You are in")
            host.choose("File").page.locator("[type=file]").set_input_files(puzzle)
            host.press("Start the round")
            player.tap(".tile.hire > button").settle()
        with parlour() as same_link:
            assert same_link == key_link
            player.tap(".tile.wait > button").settle()
            expect(player.figure("turn")).to_have_text("3")
            host.press("End the round").press("Reveal")
            player.sees("proven optimal")
            with host.download("Results as CSV").open(encoding="utf-8-sig") as sheet:
                [row] = csv.DictReader(sheet)
            assert (row["Player"], row["Best"]) == ("Ann", player.verdict("best").inner_text())


CLOUD = """http://127.0.0.1:%d {
    handle_path /~/+/* {
        reverse_proxy 127.0.0.1:%d {
            header_up -Cookie
        }
    }
    handle {
        header Content-Type text/html
        respond `<iframe name="app" src="/~/+{path}" width="1200" height="800"
            sandbox="allow-forms allow-popups allow-same-origin allow-scripts allow-downloads"></iframe>`
    }
}"""
CLOUD_OVERRIDES = "client.showErrorDetails=false", "runner.fastReruns=true", "server.runOnSave=true"


def test_in_a_frame_under_a_prefix_with_secrets_and_no_cookies(visit, tmp_path):
    app, port, outside = copy_as_the_image_does(tmp_path / "mount/src/parlour"), free_port(), free_port()
    secrets = f'PARLOUR_SERVER_KEY = "open sesame"\nPARLOUR_DATABASE_URL = "sqlite:///{tmp_path}/cloud.db"'
    (app / ".streamlit" / "secrets.toml").write_text(secrets)
    options = [f"--{option}" for option in (*CLOUD_OVERRIDES, f"server.port={port}")]
    site = SimpleNamespace(url=f"http://127.0.0.1:{outside}")
    with (
        running([sys.executable, "-m", "streamlit", "run", "streamlit_app.py", *options], app),
        caddy(tmp_path, CLOUD % (outside, port), outside),
    ):
        wait_for(lambda: listens(port))
        host = visit("~/+/class", at=site)
        window = host.page
        window.goto(f"{site.url}/class")
        host.page = window.frame("app")
        host.fill("Server key", "open sesame").press("Use the key").sees("forgets every room")
        link = host.press("Make a room").sees("Next round").page.locator(".invitation .link").inner_text()
        player = visit(link, PHONE).fill("Your nickname", "Ann").press("Join").sees("You are in")
        host.press("Start the round")
        player.tap(".tile.hire > button").settle().reload()
        expect(player.figure("turn")).to_have_text("2")
        with window.expect_download() as started:
            host.press("Results as CSV")
        assert "Ann" in started.value.path().read_text()
    assert sqlite3.connect(tmp_path / "cloud.db").execute("SELECT nickname FROM seats").fetchall() == [
        ("Ann",)
    ]


def test_a_game_is_stored_only_once_it_is_touched(visit, server):
    database = sqlite3.connect(server.environment["PARLOUR_DATABASE_URL"].removeprefix("sqlite:///"))

    def stored():
        return database.execute("SELECT count(*) FROM attempts").fetchone()[0]

    before = stored()
    player = visit("management").press("Edit").press("Rules").press("Learn with a guided puzzle")
    player.press("Puzzles").page.get_by_role("button", name="New deal").first.click()
    title = player.sees(", deal ").page.locator(".play-heading > p").inner_text()
    player.reload().sees(title)
    assert stored() == before
    player.tap(".tile.hire > button").settle().sees(title)
    assert stored() == before + 1
