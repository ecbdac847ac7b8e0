"""Simulated annealing with restarts, after Nully00/ManagementGameSimulatedAnnealing ("the original").

The search holds one candidate plan (candidate.py). At the start of each restart, it is "hire 1" on every
turn. One try makes a random change to the candidate (moves.py) and applies the Metropolis rule: a change
that loses nothing is always accepted, and a loss is accepted with probability exp(−loss / temperature).
The temperature is then multiplied by the cooling factor. One iteration is one try.

A try does not replay the whole game. It starts at the first turn that changed, and stops when the staff,
chips and stock are the same as before. The score is still exact if the cash is also the same, or if both
versions have enough cash for every later step.

There are two cooling schedules. The original draws each restart's settings at random. Its temperature
falls to almost 0 within a few tries, so it is really hill climbing. The sound schedule cools slowly
between two temperatures that are scaled to the puzzle. Neither proves anything, so this solver gives no
bound.

A Frame's plan is the current candidate. Its figures are `score` (the candidate's), `best` and
`temperature`. Its detail has two keys: "restart" is the number of the current restart, from 1, and
"spread" lists the final scores of the finished restarts, as [score, how many] pairs in rising order.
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
from core.games.management.annealing.candidate import (
    ACTION,
    AMOUNT,
    CASH,
    HIRE,
    PRODUCT,
    RESEARCH,
    WISH_SIZE,
    InstanceArrays,
    arrays_of,
    net_cash,
    plan_of,
    play_to_end,
    play_turn,
    states_after,
)
from core.games.management.annealing.moves import WishRanges, change_one_turn, rich_move
from core.games.management.instance import Management
from core.i18n import N_

FRAMES = 300  # for a whole run: enough for a smooth chart
MAX_TRIES_A_FRAME = 20_000  # a long run may be cut short at any time, and must have frames up to its end
FIRST_FRAMES = 10  # the first tries get a frame each, because the original does all its cooling in them
SLICE_WORK = 1_000_000  # the most products and rivals looked at in a slice, so that a solve can stop promptly
MIN_TEMPERATURE = 1e-6  # no loss is accepted at this temperature; cooling stops here, before it reaches 0
# A loss of more than this many times the temperature is refused without computing exp, because its
# probability, below exp(−40), is less than the step between two random numbers.
MAX_LOSS_IN_TEMPERATURES = 40

# The original's own numbers. Each restart draws its settings from the three ranges.
ORIGINAL_RESTARTS = 1000
ORIGINAL_TRIES = (500, 10_000)
ORIGINAL_TEMPERATURES = (1000, 10_000)
ORIGINAL_COOLING_FACTORS = (0.0001, 0.05)
ORIGINAL_MAX_AMOUNT = 50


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


class Slice(NamedTuple):
    """The tries between two yields of the search."""

    restart: int
    tries: int
    done: int  # tries in the whole run, at the end of this slice
    starts_restart: bool
    ends_restart: bool
    makes_frame: bool


class SearchState(NamedTuple):
    """All that changes during a search. Between tries, `trial` equals `candidate`."""

    candidate: np.ndarray  # int64[turn, WISH_SIZE]: the current candidate
    trial: np.ndarray  # int64[turn, WISH_SIZE]: the candidate with the change that is being tried
    best: np.ndarray  # int64[turn, WISH_SIZE]: the best candidate of all restarts
    states: np.ndarray  # int64[turns + 1, STOCK + products]: the states that `candidate` goes through
    trial_states: np.ndarray  # the same for `trial`, filled in only for the turns that were replayed
    scores: np.ndarray  # int64[2]: CURRENT and BEST
    temperature: np.ndarray  # float64[1]
    random: np.ndarray  # the state of the random number generator


CURRENT, BEST = range(2)


def search(request: Request[Management]) -> Iterator[Progress]:
    instance, keep, settings = request.instance, request.keep, request.settings or Settings()
    if len(keep) == instance.turns:
        return
    arrays, state = arrays_of(instance), _new_state(request)
    ranges = _wish_ranges(instance, arrays, len(keep))
    restarts = _schedule(instance, settings, request.seed)
    rich = settings.rich_moves and settings.schedule == "sound"
    slice_tries = max(1, SLICE_WORK // (arrays.days.size + len(arrays.rivals)))
    reported, final_scores = None, Counter[int]()
    for part in _slices(restarts, request.iterations, slice_tries):
        restart = restarts[part.restart]
        if part.starts_restart:
            _begin_restart(arrays, state, len(keep), restart.temperature)
        _anneal(arrays, ranges, state, part.tries, restart.cooling, rich)
        score, best = state.scores.tolist()
        if part.ends_restart:
            final_scores[score] += 1
            log.info("Restart %d ended at %d; the best is %d", part.restart + 1, score, best)
        if request.tracing and not part.makes_frame:
            yield Progress()  # a better plan waits for its frame, so that the last frame shows the result
            continue
        frame = None
        if request.tracing:
            best_in_hand = best if request.to_beat is None else max(best, request.to_beat)
            frame = Frame(
                part.done,
                plan_of(instance, arrays, keep, state.candidate),
                {"score": score, "best": best_in_hand, "temperature": float(state.temperature[0])},
                {"restart": part.restart + 1, "spread": sorted(map(list, final_scores.items()))},
            )
        yield Progress(plan_of(instance, arrays, keep, state.best) if best != reported else None, frame=frame)
        reported = best


def _slices(restarts: list[Restart], iterations: int | None, most: int) -> Iterator[Slice]:
    """Divide the run into slices. One ends when its restart ends, a frame is due, or it has `most` tries."""
    total = sum(restart.tries for restart in restarts)
    total = total if iterations is None else min(total, iterations)
    stride, done = min(max(1, total // FRAMES), MAX_TRIES_A_FRAME), 0
    for index, restart in enumerate(restarts):
        start, end = done, done + restart.tries
        while done < min(end, total):
            due = min(total, done + 1 if done < FIRST_FRAMES else (done // stride + 1) * stride)
            stop = min(due, end, done + most)
            yield Slice(
                index,
                stop - done,
                stop,
                starts_restart=done == start,
                ends_restart=stop == end,
                makes_frame=stop == due,
            )
            done = stop


def _schedule(instance: Management, settings: Settings, seed: int) -> list[Restart]:
    if settings.schedule == "original":
        random = Random(seed)
        return [
            Restart(
                random.randint(*ORIGINAL_TRIES),
                random.uniform(*ORIGINAL_TEMPERATURES),
                random.uniform(*ORIGINAL_COOLING_FACTORS),
            )
            for _restart in range(ORIGINAL_RESTARTS)
        ]
    percent = max(1, instance.margin_bound / instance.turns) / 100
    cooling = (settings.cold / settings.hot) ** (1 / settings.tries)
    return [Restart(settings.tries, settings.hot * percent, cooling)] * settings.restarts


def _wish_ranges(instance: Management, arrays: InstanceArrays, first: int) -> WishRanges:
    most_hired = sum(min(role.max, role.per_turn) for role in instance.roles)
    return WishRanges(
        first=first,
        actions=RESEARCH + (arrays.research.max > 0),
        products=len(instance.products),
        market_products=arrays.markets[:, PRODUCT].copy(),
        # At least twice what a step can use, because `rich_move` draws amounts from the lower half.
        max_amount=max(ORIGINAL_MAX_AMOUNT, 2 * instance.most_units, 2 * most_hired),
        flyers=arrays.flyers.max,
    )


def _new_state(request: Request[Management]) -> SearchState:
    candidate, trial, best = np.zeros((3, request.instance.turns, WISH_SIZE), dtype=np.int64)
    states = states_after(request.instance, request.keep)
    scores = np.full(2, np.iinfo(np.int64).min)
    return SearchState(
        candidate, trial, best, states, states.copy(), scores, np.zeros(1), generator(request.seed)
    )


def _begin_restart(arrays: InstanceArrays, state: SearchState, first: int, temperature: float) -> None:
    state.candidate[:] = 0
    state.candidate[:, ACTION], state.candidate[:, AMOUNT] = HIRE, 1
    state.trial[:] = state.candidate
    state.temperature[0] = temperature
    state.scores[CURRENT] = play_to_end(arrays, state.candidate, state.states, first)
    if state.scores[CURRENT] > state.scores[BEST]:
        state.best[:], state.scores[BEST] = state.candidate, state.scores[CURRENT]


@lean_kernel
def _anneal(
    arrays: InstanceArrays, ranges: WishRanges, state: SearchState, tries: int, cooling: float, rich: bool
) -> None:
    candidate, trial, best, states, trial_states, scores, temperature, random = state
    for _try in range(tries):
        first, end = rich_move(ranges, trial, random) if rich else change_one_turn(ranges, trial, random)
        _copy_rows(states, trial_states, first, first + 1)
        reached = first
        while reached < end or not _same_from_here(arrays, states, trial_states, reached):
            play_turn(arrays, trial, trial_states, reached)
            reached += 1
        gain = net_cash(arrays, trial_states[reached]) - net_cash(arrays, states[reached])
        if _accepted(gain, temperature[0], random):
            _copy_rows(trial, candidate, first, end)
            _copy_rows(trial_states, states, first, reached + 1)
            for later in range(reached + 1, len(states) if gain else 0):
                states[later, CASH] += gain
            scores[CURRENT] += gain
            if scores[CURRENT] > scores[BEST]:
                _copy_rows(candidate, best, 0, len(candidate))
                scores[BEST] = scores[CURRENT]
        else:
            _copy_rows(candidate, trial, first, end)
        temperature[0] = max(MIN_TEMPERATURE, temperature[0] * cooling)


@inlined
def _same_from_here(arrays: InstanceArrays, states: np.ndarray, trial_states: np.ndarray, turn: int) -> bool:
    """Whether both versions must play the same steps from this turn on, so that only their cash differs."""
    turns = len(states) - 1
    if turn == turns:
        return True
    for column in range(CASH + 1, states.shape[1]):
        if states[turn, column] != trial_states[turn, column]:
            return False
    gain = trial_states[turn, CASH] - states[turn, CASH]
    for later in range(turn, turns if gain else 0):
        if states[later, CASH] + min(0, gain) < arrays.enough_cash:
            return False
    return True


@inlined
def _accepted(gain: int, temperature: float, random: np.ndarray) -> bool:
    """The Metropolis rule."""
    return gain >= 0 or (
        gain > -MAX_LOSS_IN_TEMPERATURES * temperature and uniform(random) < math.exp(gain / temperature)
    )


@inlined
def _copy_rows(source: np.ndarray, destination: np.ndarray, first: int, end: int) -> None:
    width = source.shape[1]
    for cell in range(first * width, end * width):
        destination.flat[cell] = source.flat[cell]
