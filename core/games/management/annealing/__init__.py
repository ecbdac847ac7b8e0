"""Simulated annealing with restarts, after Nully00/ManagementGameSimulatedAnnealing.

A candidate is one wish a turn (genes.py), and starts as "hire 1" in every turn. Each try
makes a move (moves.py) and accepts it by the Metropolis rule; then the temperature is
multiplied by the cooling factor. An iteration is one try.

A try replays only from the first turn changed until staff, chips and stock are again as they were.
That is exact provided cash is also as it was, or stays too ample in both versions to cut any amount.

The original's schedule draws each restart's settings at random, and its cooling factor freezes the
search within a few tries, so it is in effect hill climbing. The sound schedule cools slowly between
two temperatures that are scaled to the puzzle. Neither proves anything, so no bound is given.

A Frame's plan is the current candidate. Its figures are `score` (the candidate's), `best` and
`temperature`. Its detail is {"restart": the number of the one running, from 1, "spread": the final
scores of the finished restarts, as [score, how many] pairs in rising order}.
"""

import math
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.compiled.kernels import inlined, lean_kernel
from core.compiled.random_numbers import generator, uniform
from core.contract.schema import Model
from core.contract.search import Frame, Progress, Request, log
from core.games.management.annealing.genes import (
    ACTION,
    AMOUNT,
    CASH,
    GENE_SIZE,
    HIRE,
    PRODUCT,
    RESEARCH,
    Figures,
    figures_of,
    follow,
    plan_of,
    play_turn,
    settled,
    trail_after,
)
from core.games.management.annealing.moves import Choices, change_one_turn, rework
from core.games.management.instance import Management
from core.i18n import N_

FRAMES = 300
FIRST_FRAMES = 10  # the first tries get one each, since they are all the cooling that the original has
SLICE_WORK = 1_000_000  # products and rivals looked at in one slice, at most
FROZEN = 1e-6  # a temperature at which no loss is ever accepted
ORIGINAL_RESTARTS = 1000
ORIGINAL_PLENTY = 50


class Settings(Model):
    schedule: Annotated[
        Literal["sound", "original"],
        Field(
            title=N_("Schedule"),
            description=N_(
                "The original makes 1,000 short restarts that freeze at once, and ignores the other settings."
            ),
        ),
    ] = "sound"
    restarts: Annotated[
        int, Field(ge=1, le=1000, title=N_("Restarts"), description=N_("How many times to start afresh."))
    ] = 10
    tries: Annotated[
        int,
        Field(
            ge=1, le=100_000_000, title=N_("Tries"), description=N_("How many changes each restart tries.")
        ),
    ] = 300_000
    hot: Annotated[
        float,
        Field(
            ge=0.01,
            le=1000,
            title=N_("First temperature"),
            description=N_("In percent of the widest margin that a turn offers, on average."),
        ),
    ] = 12.0
    cold: Annotated[
        float,
        Field(
            ge=0.01, le=1000, title=N_("Last temperature"), description=N_("On the same scale as the first.")
        ),
    ] = 2.0
    rich_moves: Annotated[
        bool,
        Field(
            title=N_("Richer moves"),
            description=N_("Also move turns, and change a purchase and its sale together."),
        ),
    ] = True


class Restart(NamedTuple):
    tries: int
    temperature: float
    cooling: float


class Stint(NamedTuple):
    """One slice of a run."""

    restart: int
    tries: int
    done: int  # tries in the whole run, once this stint is over
    starts: bool  # its restart
    ends: bool
    filmed: bool


class Walk(NamedTuple):
    """A search under way. Between tries, `trial` equals `genes`."""

    genes: np.ndarray  # the current candidate
    trial: np.ndarray
    best: np.ndarray  # the best candidate of all restarts
    trail: np.ndarray  # of `genes`
    trial_trail: np.ndarray
    scores: np.ndarray  # (2,) CURRENT and BEST
    temperature: np.ndarray  # (1,)
    random: np.ndarray


CURRENT, BEST = range(2)


def search(request: Request[Management]) -> Iterator[Progress]:
    instance, keep, settings = request.instance, request.keep, request.settings or Settings()
    if len(keep) == instance.turns:
        return
    figures, walk = figures_of(instance), _new_walk(request)
    choices = _choices(instance, figures, len(keep))
    restarts = _schedule(instance, settings, request.seed)
    rich = settings.rich_moves and settings.schedule == "sound"
    slice_tries = max(1, SLICE_WORK // (figures.days.size + len(figures.rivals)))
    reported, finals = None, Counter[int]()
    for stint in _stints(restarts, request.iterations, slice_tries):
        restart = restarts[stint.restart]
        if stint.starts:
            _start_afresh(figures, walk, len(keep), restart.temperature)
        _anneal(figures, choices, walk, stint.tries, restart.cooling, rich)
        score, best = walk.scores.tolist()
        if stint.ends:
            finals[score] += 1
            log.info("Restart %d ended at %d; the best is %d", stint.restart + 1, score, best)
        frame = None
        if request.tracing and stint.filmed:
            frame = Frame(
                stint.done,
                plan_of(instance, figures, keep, walk.genes),
                {"score": score, "best": best, "temperature": float(walk.temperature[0])},
                {"restart": stint.restart + 1, "spread": sorted(map(list, finals.items()))},
            )
        yield Progress(plan_of(instance, figures, keep, walk.best) if best != reported else None, frame=frame)
        reported = best


def _stints(restarts: list[Restart], iterations: int | None, most: int) -> Iterator[Stint]:
    """The run, cut wherever a restart ends, a frame is due, or a slice has had `most` tries."""
    total = sum(restart.tries for restart in restarts)
    total = total if iterations is None else min(total, iterations)
    stride, done = max(1, total // FRAMES), 0
    for index, restart in enumerate(restarts):
        start, end = done, done + restart.tries
        while done < min(end, total):
            due = min(total, done + 1 if done < FIRST_FRAMES else (done // stride + 1) * stride)
            stop = min(due, end, done + most)
            yield Stint(index, stop - done, stop, starts=done == start, ends=stop == end, filmed=stop == due)
            done = stop


def _schedule(instance: Management, settings: Settings, seed: int) -> list[Restart]:
    if settings.schedule == "original":
        random = Random(seed)
        return [
            Restart(random.randint(500, 10_000), random.uniform(1000, 10_000), random.uniform(0.0001, 0.05))
            for _restart in range(ORIGINAL_RESTARTS)
        ]
    percent = max(1, instance.margin_bound / instance.turns) / 100
    cooling = (settings.cold / settings.hot) ** (1 / settings.tries)
    return [Restart(settings.tries, settings.hot * percent, cooling)] * settings.restarts


def _choices(instance: Management, figures: Figures, first: int) -> Choices:
    most_hired = sum(min(role.max, role.per_turn) for role in instance.roles)
    return Choices(
        first=first,
        actions=RESEARCH + (figures.research.max > 0),
        products=len(instance.products),
        market_products=figures.markets[:, PRODUCT].copy(),
        plenty=max(ORIGINAL_PLENTY, 2 * instance.most_units, 2 * most_hired),
        flyers=figures.flyers.max,
    )


def _new_walk(request: Request[Management]) -> Walk:
    genes, trial, best = np.zeros((3, request.instance.turns, GENE_SIZE), dtype=np.int64)
    trail = trail_after(request.instance, request.keep)
    scores = np.full(2, np.iinfo(np.int64).min)
    return Walk(genes, trial, best, trail, trail.copy(), scores, np.zeros(1), generator(request.seed))


def _start_afresh(figures: Figures, walk: Walk, first: int, temperature: float) -> None:
    walk.genes[:] = 0
    walk.genes[:, ACTION], walk.genes[:, AMOUNT] = HIRE, 1
    walk.trial[:] = walk.genes
    walk.temperature[0] = temperature
    walk.scores[CURRENT] = follow(figures, walk.genes, walk.trail, first)
    if walk.scores[CURRENT] > walk.scores[BEST]:
        walk.best[:], walk.scores[BEST] = walk.genes, walk.scores[CURRENT]


@lean_kernel
def _anneal(figures: Figures, choices: Choices, walk: Walk, tries: int, cooling: float, rich: bool) -> None:
    genes, trial, best, trail, trial_trail, scores, temperature, random = walk
    for _try in range(tries):
        first, end = rework(choices, trial, random) if rich else change_one_turn(choices, trial, random)
        _copy_rows(trail, trial_trail, first, first + 1)
        reached = first
        while reached < end or not _rejoined(figures, trail, trial_trail, reached):
            play_turn(figures, trial, trial_trail, reached)
            reached += 1
        gain = settled(figures, trial_trail[reached]) - settled(figures, trail[reached])
        if _accepted(gain, temperature[0], random):
            _copy_rows(trial, genes, first, end)
            _copy_rows(trial_trail, trail, first, reached + 1)
            for later in range(reached + 1, len(trail) if gain else 0):
                trail[later, CASH] += gain
            scores[CURRENT] += gain
            if scores[CURRENT] > scores[BEST]:
                _copy_rows(genes, best, 0, len(genes))
                scores[BEST] = scores[CURRENT]
        else:
            _copy_rows(genes, trial, first, end)
        temperature[0] = max(FROZEN, temperature[0] * cooling)


@inlined
def _rejoined(figures: Figures, trail: np.ndarray, trial_trail: np.ndarray, turn: int) -> bool:
    """Whether the rest of the game must go the same way for both, so that only their cash differs."""
    turns = len(trail) - 1
    if turn == turns:
        return True
    for column in range(CASH + 1, trail.shape[1]):
        if trail[turn, column] != trial_trail[turn, column]:
            return False
    gain = trial_trail[turn, CASH] - trail[turn, CASH]
    for later in range(turn, turns if gain else 0):
        if trail[later, CASH] + min(0, gain) < figures.ample:
            return False
    return True


@inlined
def _accepted(gain: int, temperature: float, random: np.ndarray) -> bool:
    # Past 40 temperatures the chance is below the smallest random number, so exp is spared.
    return gain >= 0 or (gain > -40 * temperature and uniform(random) < math.exp(gain / temperature))


@inlined
def _copy_rows(source: np.ndarray, destination: np.ndarray, first: int, end: int) -> None:
    width = source.shape[1]
    for cell in range(first * width, end * width):
        destination.flat[cell] = source.flat[cell]
