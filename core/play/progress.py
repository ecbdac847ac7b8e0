"""A device's progress, from its saved attempts: stars on the levels, and the trend of its results."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import mean
from typing import NamedTuple

from core.contract.game import Plan
from core.play import attempts
from core.play.moves import result_of
from core.play.standing import Scale, Standing
from core.puzzles.ladders import ladder_of
from core.puzzles.ladders.level import Level
from core.puzzles.puzzle import level_puzzle
from core.solving.causes import diagnose
from core.solving.queue import Report
from core.solving.solve import Budget, solve
from core.store.records import Attempt

MAX_LEVEL_ATTEMPTS = 2000
RECENT_RESULTS = 20
SECONDS_EACH = 0.5


class Rung(NamedTuple):
    """One level, as it stands for a player."""

    number: int
    level: Level
    stars: int = 0
    with_help: bool = False  # whether it took help to get that many
    passed: bool = False


class Trend(NamedTuple):
    results: list[tuple[Attempt, Standing]]  # the oldest first
    costliest: (
        tuple[str, str, int] | None
    )  # a game, a cause's title, and the share of par that it costs on average


def level_of(attempt: Attempt) -> tuple[int, Level] | None:
    for number, level in enumerate(ladder_of(attempt.game), 1):
        if level_puzzle(attempt.game, number).deal_digest == attempt.deal_digest:
            return number, level
    return None


def par_of(attempt: Attempt) -> int | None:
    """If it is known without solving."""
    found = level_of(attempt)
    return found[1].par if found else attempt.par


def standing_of(attempt: Attempt, score: int | None) -> Standing | None:
    par = par_of(attempt)
    return None if par is None or score is None else Scale.of(attempt.instance, par).standing(score)


def is_over(attempt: Attempt) -> bool:
    """A layout can always be changed, so it is over when it makes par or has used every piece."""
    score = result_of(attempt)
    return score is not None and (attempt.finished or score == par_of(attempt))


def ladder(device: str, game: str) -> list[Rung]:
    rungs = {
        level_puzzle(game, number).deal_digest: Rung(number, level)
        for number, level in enumerate(ladder_of(game), 1)
    }
    for attempt in attempts.recent(device, MAX_LEVEL_ATTEMPTS, Attempt.deal_digest.in_(rungs)):
        for score, with_help in ((attempt.unassisted_best, False), (result_of(attempt), attempt.assisted)):
            if standing := standing_of(attempt, score):
                rung, stars = rungs[attempt.deal_digest], standing.stars
                if (stars, not with_help) > (rung.stars, not rung.with_help):
                    rung = rung._replace(stars=stars, with_help=with_help)
                is_left = is_over(attempt) or attempt.saw_best or score != attempt.score
                rungs[attempt.deal_digest] = rung._replace(passed=rung.passed or (stars > 0 and is_left))
    return list(rungs.values())


def next_rung(rungs: Sequence[Rung]) -> Rung | None:
    """The first after the furthest that is passed, or else any that was skipped."""
    furthest = max((rung.number for rung in rungs if rung.passed), default=0)
    return next((rung for rung in (*rungs[furthest:], *rungs) if not rung.passed), None)


def recent_results(device: str) -> list[Attempt]:
    ended = Attempt.unassisted_best.is_not(None) & (
        Attempt.finished | Attempt.saw_best | Attempt.first_result.is_not(None)
    )
    return attempts.recent(device, RECENT_RESULTS, ended)[::-1]


def trend(results: Sequence[Attempt], report: Report) -> Trend:
    """Puzzles that cannot be proven in a moment are left out, unless their par is saved."""
    standings, lost = [], defaultdict(list)
    for attempt in results:
        best = solve(attempt.instance, budget=Budget(SECONDS_EACH), watch=lambda so_far: report(None))
        par = best.score if best.proven else attempt.par
        if par is None or attempt.unassisted_best is None:
            continue
        scale = Scale.of(attempt.instance, par)
        standings.append((attempt, scale.standing(attempt.unassisted_best)))
        if best.proven and (plan := _unassisted_plan(attempt)):
            for cause in diagnose(
                attempt.instance, plan, best, SECONDS_EACH, watch=lambda so_far: report(None)
            ).causes:
                lost[attempt.game, cause.title].append(min(100, scale.percent_lost(cause.amount)))
    worst = max(lost, key=lambda cause: sum(lost[cause]), default=None)
    return Trend(
        standings, (*worst, max(1, round(mean(lost[worst])))) if worst and any(lost[worst]) else None
    )


def _unassisted_plan(attempt: Attempt) -> Plan | None:
    return attempt.plan if not attempt.assisted and result_of(attempt) is not None else None
