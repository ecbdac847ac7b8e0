"""The race, and the parts of the lab that need no browser."""

import html
import json
import logging
import re
import secrets
import threading

import pytest

from core.commands.delivery import Envelope, deliver
from core.contract.errors import InvalidInput
from core.contract.search import TRACE, log
from core.games import NAMES, game_named, instance_from
from core.games.management.exact import table_cache
from core.games.queens.instance import Queens
from core.hosting.limits import Caller
from core.solving import recording as recordings
from core.solving.queue import QUEUE
from core.solving.race import MAX_SECONDS, MAX_SEEDS, Entrant, Race, Spread
from core.solving.recording import record
from core.solving.solve import Result
from core.solving.transcript import MAX_LINES, Transcript
from pages import solver_lab
from pages.boards.geodes import blueprints
from pages.boards.queens.huge import dots
from pages.lab.methods import method_of
from pages.lab.methods.contract import Playback
from pages.lab.playhead import Playhead
from pages.web.visit import Visit
from tests.test_cli import BLUEPRINT

GEODES, QUEENS = game_named("geodes").new("lesson"), game_named("queens").new("empty-8")
METHODS = [(name, solver) for name in NAMES for solver in game_named(name).solvers[1:]]


def go_on(progress):
    return True


def raced(*entrants, report=go_on):
    return Race(GEODES, entrants, 10, range(2)).run(report)


def recorded(instance, solver, report=go_on, **settings):
    return record(instance, solver, method_of(solver).filled(settings), 0, report)


def drawings(recording):
    """A sample of its frames, and of those within the last, as HTML."""
    method = method_of(recording.result.solver)
    whole = method.frames(recording)
    return [
        method.draw(Playback(recording, frames, at, log_level="trace"))
        for frames in (whole, method.frames_within(recording, whole[-1]))
        for at in sorted({0, len(frames) // 2, len(frames) - 1} if frames else ())
    ]


class Tab:
    """The lab's view and commands, without a browser."""

    def __init__(self, query, **state):
        self.caller, self.query, self.state = Caller(secrets.token_hex(), "test"), query, state

    def look(self):
        self.visit = Visit(self.caller, "", "lab", dict(self.query), self.state)
        return solver_lab.view(self.visit)

    def send(self, command):
        assert deliver(self.caller, Envelope(sender=secrets.token_hex(), number=1, command=command)) is None

    def use_lab(self):
        start = json.loads(html.unescape(re.search('data-first="(.*?)"', self.look())[1]))["command"]
        self.send(start)
        self.send({"kind": "use-lab", "attempt": start["attempt"]})

    def job(self):
        self.look()
        return QUEUE.find(self.caller.device, next(reversed(QUEUE._by_key)))


def test_every_entrant_runs_every_seed_and_shares_the_proof():
    race = raced(Entrant("exact"), Entrant("levels", {"deadlines": True}))
    assert [len(entrant.runs) for entrant in race.entrants] == [2, 2]
    assert race.proven and race.best == race.entrants[0].runs[0].score
    assert not any(run.proven for run in race.entrants[1].runs)


def test_a_race_of_heuristics_proves_nothing():
    race = raced(Entrant("levels", {"deadlines": True}))
    assert race.best < race.bound and not race.proven


def test_no_run_profits_from_an_earlier_ones_tables():
    table_cache.clear()
    race, held = Race(game_named("management").new("lesson"), [Entrant("exact")], 10, range(1)), []
    for _ in range(2):
        race.run(go_on)
        held.append(table_cache.held_bytes())
    assert held[1] == 2 * held[0] > 0


def test_a_stopped_run_is_dropped():
    first, second = Entrant("exact"), Entrant("levels")
    race = raced(first, second, report=lambda progress: not first.runs)
    assert (len(first.runs), second.runs, race.length) == (1, [], 4)


@pytest.mark.parametrize("seconds, seeds", [(1, 0), (1, MAX_SEEDS + 1), (MAX_SECONDS, 2), (0, 1)])
def test_a_race_is_bounded(seconds, seeds):
    with pytest.raises(InvalidInput):
        Race(GEODES, [Entrant("exact")], seconds, range(seeds))


def test_the_line_starts_with_the_median_seed_and_the_band_with_the_slowest():
    histories = [(1, 10), (4, 30)], [(2, 20)], [(0.5, 5), (3, 25)]
    entrant = Entrant("exact", runs=[Result("exact", [], gains[-1][1], 99, 5, gains) for gains in histories])
    final = Spread(20, 25, 30)
    assert entrant.course() == [
        (1, Spread(None, 5, 10)),
        (2, Spread(5, 10, 20)),
        (3, Spread(10, 20, 25)),
        (4, final),
        (5, final),
    ]
    assert Entrant("exact").course() == []


@pytest.mark.parametrize("game, solver", METHODS)
def test_every_ready_made_run_can_be_watched(game, solver):
    method, lesson = method_of(solver), next(iter(game_named(game).presets.values())).make()
    for title, settings in method.ready_made.items():
        recording = recorded(lesson, solver, **settings)
        assert method.name_of(recording.settings) == title
        assert all('class="chart"' in drawing for drawing in drawings(recording))


def test_a_shops_name_stays_text():
    shop = {"name": "<b>Miso", "width": 2, "height": 2, "door": [0, -1]}
    hall = instance_from({"game": "ramen", "width": 5, "height": 5, "rotations": 1, "shops": [shop]})
    for drawing in drawings(recorded(hall, "genetic")):
        assert "&lt;b&gt;Miso" in drawing and "<b>Miso" not in drawing


def test_the_shops_slide_to_the_layout_of_their_generation():
    recording = recorded(game_named("ramen").new(), "genetic", generations=3)
    frame = recording.result.frames[-1]
    resting = {}
    for step in method_of("genetic").frames_within(recording, frame):
        genes, place, path, cells = step.detail
        if path:
            resting[genes.order[place]] = path[cells - 1]
    assert resting == {step["shop"]: (step["x"], step["y"]) for step in frame.plan}


def test_the_log_keeps_pace_with_the_frames():
    transcript = recorded(QUEENS, "tabu").transcript
    assert "column 6 -> row 7, score -2, accepted 56 of 56" in transcript.until(9, logging.DEBUG)[-1].text
    assert sum(line.level == TRACE for line in transcript.until(2, TRACE)) == 1 + 3
    assert len(transcript.until(13, logging.INFO)) == 4


def test_a_log_is_bounded_and_hears_only_its_own_run(caplog):
    mine, traced_elsewhere = Transcript(), []

    def someone_else():
        traced_elsewhere.append(log.isEnabledFor(TRACE))
        with Transcript().listening():
            log.info("theirs")

    with mine.listening():
        other = threading.Thread(target=someone_else)
        other.start()
        other.join()
        for _ in range(MAX_LINES[logging.INFO] + 5):
            log.info("mine")
        log.debug("still room")
    assert [line.text for line in mine.lines] == ["mine"] * MAX_LINES[logging.INFO] + ["still room"]
    assert traced_elsewhere == [False] and caplog.records == []


def test_long_recordings_are_thinned_but_keep_their_end(monkeypatch):
    monkeypatch.setattr(recordings, "MAX_STEPS", 20)
    frames = recorded(QUEENS, "tabu").result.frames
    assert [frame.iteration for frame in frames] == [1, 5, 9, 12]


def test_a_playhead_follows_the_clock():
    playhead = Playhead()
    waits = [(playhead.advance(now, pace=4, last=9), playhead.position) for now in (10, 10.5, 500, 501, 502)]
    assert waits == [(0.25, 0), (0.25, 2), (0.25, 8), (None, 9), (None, 9)]
    assert not playhead.playing


@pytest.mark.parametrize("slices", [1, 12, 40, 500])
def test_annealing_that_is_cut_short_ends_on_its_score(slices, monkeypatch):
    monkeypatch.setattr("core.games.management.annealing.SLICE_WORK", 100_000)
    left = iter(range(slices, 0, -1))
    instance = game_named("management").new("market")
    result = recorded(instance, "annealing", lambda so_far: next(left) > 1, tries=10**8).result
    assert result.frames[-1].figures["best"] == result.score
    assert slices < 500 or result.frames[-1].iteration >= 20_000


def test_only_the_ready_made_schedule_is_called_sound():
    method = method_of("annealing")
    frozen = method.filled({"hot": 0.01, "cold": 0.01})
    assert (
        "sound" not in method.footnote(frozen) + method.name_of(frozen) + method.options("schedule")["sound"]
    )
    assert "stays warm" not in method.footnote(frozen)
    assert "stays warm" in method.footnote(method.filled({"schedule": "original"}))


def test_the_log_numbers_steps_as_the_frames_do():
    recording = recorded(QUEENS, "tabu")
    for frame in recording.result.frames:
        assert (
            f" step {frame.iteration}:" in recording.transcript.until(frame.iteration, logging.DEBUG)[-1].text
        )


def test_a_large_recording_weighs_more_in_the_queue():
    assert recorded(QUEENS, "tabu").size <= 2 < 20 < recorded(Queens(size=64), "tabu").size


def test_every_queen_includes_the_fixed_one():
    best, cells = dots(Queens(size=10, fixed=((5, 5),)), go_on)
    assert best.proven and sorted(cells[:, 0]) == list(range(10)) and [5, 5] in cells.tolist()


def test_blueprints_that_the_solver_did_not_reach_have_no_score():
    text = "".join(BLUEPRINT.format(number, 4, 2, 3, 14, 2, 7) for number in (1, 2)).encode()
    assert [row[1:] for row in blueprints.solve_text(text, 24, lambda share: False)] == [(9, 9), (None, None)]


def test_a_hard_blueprint_gets_a_second_pass(monkeypatch):
    monkeypatch.setattr(blueprints, "FIRST_BUDGET", recordings.Budget(seconds=0))
    text = "".join(BLUEPRINT.format(cost, cost, 3, 4, 41, 3, 37) for cost in range(2, 12)).encode()
    shares = []
    rows = blueprints.solve_text(text, 64, lambda share: shares.append(share) is None)
    assert shares[len(rows) - 1] < 1 and all(row.score == row.bound for row in rows)


def test_a_game_with_one_solver_has_nothing_to_watch(database, monkeypatch):
    monkeypatch.setattr(type(game_named("queens")), "solvers", ("exact",))
    assert "no textbook method" in Tab({"game": "queens"}, run="a", mode="race").look()


def test_a_run_is_shown_only_once_the_attempt_records_it(database, monkeypatch):
    tab = Tab({"game": "queens"}, run="a")
    assert 'data-key="ready"' in tab.look() and tab.visit.awaited is None
    tab.use_lab()
    tab.job().future.result()
    assert "This run scored" in tab.look()
    monkeypatch.setenv("PARLOUR_SOLO", "off")
    assert "This run scored" not in tab.look() and "Solving is switched off" in tab.look()


def test_a_stopped_race_stays_stopped_when_other_jobs_start_again(database):
    race = {"id": "a", "first_seed": 0, "seconds": 10, "offered": [{"tries": 10**8}]}
    tab = Tab({"game": "management"}, mode="race", race=race)
    tab.use_lab()
    job = tab.job()
    tab.send({"kind": "stop-job", "job": job.key})
    job.future.result()
    tab.send({"kind": "solve-again"})
    assert "Stopped early. Runs finished" in tab.look()


def test_runs_on_cards_that_have_since_been_turned_over_are_forgotten(database):
    tab = Tab({"game": "queens"}, run="a", puzzle="another")
    tab.use_lab()
    assert 'data-key="ready"' in tab.look() and tab.visit.remembered["run"] is None
