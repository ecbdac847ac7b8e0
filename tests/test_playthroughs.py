"""One short game of each kind, written out in tests/playthroughs/ for a person to read.

A file's "Puzzle:" and "Tap:" entries are its input, and all the rest is what the game made of them.
After a change that is meant, or to add a tap, rewrite the files and read their diff:

    .venv/bin/python -m tests.test_playthroughs
"""

import json
import re
from pathlib import Path

import pytest

from core.contract.errors import ParlourError
from core.games import NAMES, game_of, instance_from
from core.puzzles.files import to_text
from core.solving.review import review
from core.solving.solve import solve

FOLDER = Path(__file__).parent / "playthroughs"
HEADING = "# To rewrite this file from its puzzle and taps: .venv/bin/python -m tests.test_playthroughs"


def replay(text):
    puzzle, _end = json.JSONDecoder().raw_decode(text.partition("Puzzle: ")[2])
    instance, plan = instance_from(puzzle), []
    lines = [HEADING, "", f"Puzzle: {to_text(puzzle)}"]
    for tap in re.findall(r"^Tap: (.*)", text, re.MULTILINE):
        plan, answer = play(instance, plan, json.loads(tap))
        lines += [f"Tap: {tap}", *answer, ""]
    return "\n".join([*lines, *review_lines(instance, plan), ""])


def play(instance, plan, wish):
    """The plan after a tap, and the lines that say what happened."""
    game = game_of(instance)
    try:
        longer = [*plan, *game.steps_for(instance, plan, wish)]
        outcome = game.referee(instance, longer)
    except ParlourError as fault:
        return plan, [f"  Refused: {fault.reason}"]
    steps = [
        f"  Step {at + 1}: {game.describe(instance, longer[at])}" for at in range(len(plan), len(longer))
    ]
    score = "none yet" if outcome.score is None else outcome.score
    return longer, [*steps, f"  Position: {outcome.states[-1]}", f"  Score: {score}"]


def review_lines(instance, plan):
    best = solve(instance)
    graded = review(instance, plan, best=best)
    assert graded.proven, "only proven figures are the same on every computer"
    yield f"Your score: {graded.score}"
    yield f"Best score: {best.score}, proven"
    yield ""
    yield "Review:"
    for step in graded.steps:
        words = game_of(instance).describe(instance, step.step)
        yield f"  Step {step.index + 1}: {words} ({step.grade}, loss {step.loss})"
        if step.loss.low:
            yield f"    {step.reason}"
    yield f"  Loss from stopping here: {graded.stopping_loss}"


@pytest.mark.parametrize("game", NAMES)
def test_the_game_plays_as_its_file_says(game):
    text = (FOLDER / f"{game}.txt").read_text("utf-8")
    assert replay(text) == text
    assert "Refused: " in text and "Cost: " in text, "a playthrough shows a refused tap and a loss"


if __name__ == "__main__":
    for file in FOLDER.glob("*.txt"):
        file.write_text(replay(file.read_text("utf-8")), "utf-8")
