"""Simulated annealing with restarts, after Nully00/ManagementGameSimulatedAnnealing.

A candidate is one wish a turn (annealing_genes.py), and starts as "hire 1" in every turn. Each try makes a
move (annealing_moves.py), replays the candidate from the first turn changed, and accepts it by the
Metropolis rule; then the temperature is multiplied by the cooling factor. An iteration is one try.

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

from core.chance import generator, uniform
from core.games.management.annealing_genes import (
    ACTION,
    AMOUNT,
    GENE_SIZE,
    HIRE,
    PRODUCT,
    RESEARCH,
    Figures,
    figures_of,
    follow,
    plan_of,
    trail_after,
)
from core.games.management.instance import Management
from core.games.management.annealing_moves import Choices, change_one_turn, rework
from core.i18n import N_
from core.kernels import inlined, kernel
from core.schema import Model
from core.search import Frame, Progress, Request, log

FRAMES = 300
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
        int, Field(ge=1, le=1000, title=N_("Restarts"), description=N_("How often to start afresh."))
    ] = 10
    tries: Annotated[
        int,
        Field(
            ge=1, le=100_000_000, title=N_("Tries"), description=N_("How many changes each restart tries.")
        ),
    ] = 200_000
    hot: Annotated[
        float,
        Field(
            ge=0.01,
            le=1000,
            title=N_("First temperature"),
            description=N_("In percent of the widest margin that a turn offers, on average."),
        ),
    ] = 15.0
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
    figures = figures_of(instance)
    choices, walk = _choices(instance, figures, len(keep)), _new_walk(request)
    restarts = _schedule(instance, settings, request.seed)
    rich = settings.rich_moves and settings.schedule == "sound"
    total = sum(restart.tries for restart in restarts)
    total = total if request.iterations is None else min(total, request.iterations)
    stride = max(1, total // FRAMES)
    slice_tries = max(1, SLICE_WORK // (figures.days.size + len(figures.rivals)))
    done, reported, finals = 0, None, Counter[int]()
    for number, restart in enumerate(restarts, 1):
        _start_afresh(figures, walk, len(keep), restart.temperature)
        end = done + restart.tries
        while True:
            # The first tries each get a frame, since they are all the cooling that the original has.
            next_frame = done + 1 if done < 10 else (done // stride + 1) * stride
            tries = min(next_frame, end, total, done + slice_tries) - done
            _anneal(figures, choices, walk, tries, restart.cooling, rich)
            done += tries
            score, best = walk.scores.tolist()
            if done == end:
                finals[score] += 1
                log.info("Restart %d ended at %d; the best is %d", number, score, best)
            frame = None
            if request.tracing and done in (next_frame, total):
                frame = Frame(
                    done,
                    plan_of(instance, figures, keep, walk.genes),
                    {"score": score, "best": best, "temperature": float(walk.temperature[0])},
                    {"restart": number, "spread": sorted(map(list, finals.items()))},
                )
            yield Progress(
                plan_of(instance, figures, keep, walk.best) if best != reported else None, frame=frame
            )
            reported = best
            if done == total:
                return
            if done == end:
                break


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


@kernel
def _anneal(figures: Figures, choices: Choices, walk: Walk, tries: int, cooling: float, rich: bool) -> None:
    genes, trial, best, trail, trial_trail, scores, temperature, random = walk
    for _try in range(tries):
        turn = rework(choices, trial, random) if rich else change_one_turn(choices, trial, random)
        _copy_rows(trail, trial_trail, turn, turn + 1)
        score = follow(figures, trial, trial_trail, turn)
        if _accepted(score - scores[CURRENT], temperature[0], random):
            _copy_rows(trial, genes, turn, len(genes))
            _copy_rows(trial_trail, trail, turn, len(trail))
            scores[CURRENT] = score
            if score > scores[BEST]:
                _copy_rows(genes, best, 0, len(genes))
                scores[BEST] = score
        else:
            _copy_rows(genes, trial, turn, len(genes))
        temperature[0] = max(FROZEN, temperature[0] * cooling)


@inlined
def _accepted(gain: int, temperature: float, random: np.ndarray) -> bool:
    # Past 40 temperatures the chance is below the smallest random number, so exp is spared.
    return gain >= 0 or (gain > -40 * temperature and uniform(random) < math.exp(gain / temperature))


@inlined
def _copy_rows(source: np.ndarray, destination: np.ndarray, first: int, end: int) -> None:
    width = source.shape[1]
    for cell in range(first * width, end * width):
        destination.flat[cell] = source.flat[cell]
