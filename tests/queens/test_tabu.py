import re

from hypothesis import given

from core.contract.search import TRACE, log
from core.games.queens.game import GAME
from core.games.queens.instance import Queens
from core.games.queens.tabu import MAX_CANDIDATES
from core.solving.solve import Budget, solve
from tests.queens.oracle import best_boards, cells, pairs, positions

# Column, row, score, and the rows tried or the moves accepted.
CONSTRUCTION = [
    (4, 0, 0, 1),
    (3, 2, 0, 3),
    (5, 3, 0, 4),
    (2, 4, 0, 5),
    (6, 1, 0, 2),
    (1, 1, -1, 8),
    (7, 4, -2, 8),
    (0, 3, -3, 8),
]
LOCAL_SEARCH = [(6, 7, -2, 56), (2, 7, -2, 49), (0, 6, -1, 42), (2, 5, 0, 36)]


def test_the_published_log(caplog):
    with caplog.at_level(TRACE, log.name):
        assert solve(Queens(size=8), solver="tabu").proven
    levels = [record.levelno for record in caplog.records]
    logged = [record.getMessage() for record in caplog.records if record.levelname == "DEBUG"]
    figures = [tuple(map(int, re.findall(r"-?\d+", line)))[1:] for line in logged]
    assert figures == CONSTRUCTION + [(*step, 56) for step in LOCAL_SEARCH]
    assert levels.count(TRACE) == sum(step[3] for step in CONSTRUCTION) + 4 * 56


def test_frames_tell_the_same_story():
    decisions = [frame.detail for frame in solve(Queens(size=8), solver="tabu", tracing=True).frames]
    assert [
        (decision.column, decision.row, decision.score, decision.accepted) for decision in decisions
    ] == CONSTRUCTION + LOCAL_SEARCH
    assert [decision.phase for decision in decisions] == ["construction"] * 8 + ["search"] * 4
    assert [decision.tabu for decision in decisions[8:]] == [[], [6], [2, 6], [0, 2, 6]]


@given(positions(largest=7))
def test_every_candidate_has_its_true_score(drawn):
    instance, keep, _ = drawn
    result = solve(instance, keep, solver="tabu", budget=Budget(iterations=8), tracing=True)
    assert result.plan[: len(keep)] == keep
    assert result.score <= -best_boards(instance, keep)[0] <= result.bound
    for frame in result.frames:
        decision, before = frame.detail, dict([*instance.fixed, *cells(frame.plan)])
        assert decision.score == -GAME.referee(instance, frame.plan).states[-1].conflicts
        assert (len(decision.candidates), sum(move.accepted for move in decision.candidates)) == (
            decision.tried,
            decision.accepted,
        )
        before[decision.column] = decision.start
        for move in decision.candidates:
            assert move.score == -len(pairs((before | {move.column: move.row}).items()))
        assert decision.score == max((move.accepted, move.score) for move in decision.candidates)[1]


def test_seed_and_iterations_fix_the_run():
    first, again, other = (
        solve(Queens(size=30), solver="tabu", seed=seed, budget=Budget(iterations=5), tracing=True).frames
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert len(first) == 30 + 5
    assert len(first[-1].detail.candidates) == MAX_CANDIDATES


def test_it_stops_at_its_step_limit_without_a_proof():
    result = solve(Queens(size=3), solver="tabu", settings={"steps": 20}, tracing=True)
    assert (result.score, result.proven, len(result.frames)) == (-1, False, 3 + 20)


def test_a_huge_board_is_declined():
    result = solve(Queens(size=10**6), solver="tabu")
    assert result.score is None
    assert "too many" in result.note
