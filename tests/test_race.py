"""The race, and the parts of the lab that need no browser."""

import logging
import threading

import pytest

from core.contract.errors import InvalidInput
from core.contract.search import TRACE, Frame, log
from core.games import NAMES, game_named, instance_from
from core.games.management.exact import table_cache
from core.play.moves import Move
from core.solving.race import MAX_SECONDS, MAX_SEEDS, Lane, Race, Spread
from core.solving.solve import Result
from pages.lab import recording as recordings
from pages.lab.playhead import Playhead
from pages.lab.recording import Recording
from pages.lab.transcript import MAX_LINES, Transcript
from pages.lab.views import Shot, view_of

GEODES, QUEENS = game_named("geodes").new("lesson"), game_named("queens").new("empty-8")
METHODS = [(name, solver) for name in NAMES for solver in game_named(name).solvers[1:]]


def go_on(progress):
    return True


def raced(*lanes, report=go_on):
    race = Race(GEODES, lanes, 10, range(2))
    race.run(report)
    return race


def recorded(instance, solver, **settings):
    recording = Recording(instance, solver, view_of(solver).filled(settings), 0)
    recording.run(go_on)
    return recording


def drawings(recording):
    """A sample of its frames, and of a closer look at the last, as HTML."""
    view = view_of(recording.solver)
    reel = view.reel(recording)
    return [
        view.draw(Shot(recording, Playhead(frames, 1, position=index), [recording.outline()], "trace"))
        for frames in (reel, view.closer(recording, reel[-1]))
        for index in sorted({0, len(frames) // 2, len(frames) - 1} if frames else ())
    ]


def test_every_lane_runs_every_seed_and_shares_the_proof():
    race = raced(Lane("exact"), Lane("levels", {"deadlines": True}))
    assert [len(lane.runs) for lane in race.lanes] == [2, 2]
    assert race.proven and race.best == race.lanes[0].runs[0].score
    assert not any(run.proven for run in race.lanes[1].runs)


def test_a_race_of_heuristics_proves_nothing():
    race = raced(Lane("levels", {"deadlines": True}))
    assert race.best < race.bound and not race.proven


def test_no_run_profits_from_an_earlier_ones_tables():
    table_cache.clear()
    race, held = Race(game_named("management").new("lesson"), [Lane("exact")], 10, range(1)), []
    for _ in range(2):
        race.run(go_on)
        held.append(table_cache.held_bytes())
    assert held[1] == 2 * held[0] > 0


def test_a_stopped_run_is_dropped():
    first, second = Lane("exact"), Lane("levels")
    race = raced(first, second, report=lambda progress: not first.runs)
    assert (len(first.runs), second.runs, race.length) == (1, [], 4)


@pytest.mark.parametrize("seconds, seeds", [(1, 0), (1, MAX_SEEDS + 1), (MAX_SECONDS, 2), (0, 1)])
def test_a_race_is_bounded(seconds, seeds):
    with pytest.raises(InvalidInput):
        Race(GEODES, [Lane("exact")], seconds, range(seeds))


def test_the_spread_starts_once_every_seed_has_a_score():
    histories = [(1, 10), (4, 30)], [(2, 20)], [(1, 5), (3, 25)]
    lane = Lane("exact", runs=[Result("exact", [], gains[-1][1], 99, 5, gains) for gains in histories])
    final = Spread(20, 25, 30)
    assert lane.course() == [(2, Spread(5, 10, 20)), (3, Spread(10, 20, 25)), (4, final), (5, final)]
    assert Lane("exact").course() == []


@pytest.mark.parametrize("game, solver", METHODS)
def test_every_recipe_can_be_watched(game, solver):
    view, lesson = view_of(solver), next(iter(game_named(game).presets.values())).make()
    for title, recipe in view.recipes.items():
        recording = recorded(lesson, solver, **recipe)
        assert view.name_of(recording.settings) == title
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
    for step in view_of("genetic").closer(recording, frame):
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


def test_a_playhead_follows_the_clock_and_the_controls():
    playhead = Playhead([Frame(index, ()) for index in range(10)], pace=4, moved=0)

    def after(now, *move):
        playhead.follow([Move(*move)] if move else [], now)
        return playhead.index, playhead.playing

    assert after(0.5) == (2, True)
    assert after(0.6, "step", -1) == (1, False)
    assert after(9, "seek", "nonsense") == (1, False)
    assert after(9, "seek", 99) == (9, False)
    assert after(10, "play") == (0, True)
    assert after(500) == (6, True)
    assert after(501) == (9, False) and playhead.poll_seconds is None
