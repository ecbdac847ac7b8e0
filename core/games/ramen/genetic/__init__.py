"""A genetic algorithm over Bottom-Left placement, for the lab. An iteration is a generation.

An individual has two genes, the order of the shops and each shop's turn, and its fitness is the score
of the layout that Bottom-Left makes of them. The elite pass on unchanged. The rest are bred from
parents chosen by tournament, with order crossover for the order and uniform crossover for the turns.
The rates adapt as in Srinivas and Patnaik: full for an individual at or below the mean, and falling
towards the best.

A Frame holds the generation's best layout. Its `figures` are the fitness of the `best` and the `mean`,
and its `detail` is that individual's `Genes`, which `slides` turns into an animation.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from core.compiled.kernels import inlined, kernel
from core.compiled.random_numbers import below, generator, uniform
from core.contract.game import Plan
from core.contract.schema import Model
from core.contract.search import Frame, Progress, Request, log
from core.games.ramen.genetic.bottom_left import HALL, put, settle
from core.games.ramen.instance import Cell, Ramen
from core.games.ramen.packed import ROWS, TURN, UNPLACED, Record, pack, plan_of, record, spot_in, spots_of
from core.i18n import N_

LEAST_SHARE = 0.4  # of the rates, for the best; with none, its copies soon fill the population
SLICE_EFFORT = 1_000_000


class Settings(Model):
    placement: Literal["bottom-left", "enhanced"] = Field(
        default="enhanced",
        title=N_("Placement"),
        description=N_("In the enhanced form, a shop that slides left drops as soon as it can."),
    )
    population: int = Field(
        default=60,
        ge=2,
        le=1000,
        title=N_("Population"),
        description=N_("The individuals in each generation."),
    )
    generations: int = Field(
        default=200, ge=1, le=1_000_000, title=N_("Generations"), description=N_("How long the search runs.")
    )
    elite: int = Field(
        default=2,
        ge=1,
        le=100,
        title=N_("Elite"),
        description=N_("The best individuals, which pass on unchanged."),
    )
    crossover: float = Field(
        default=0.9,
        ge=0,
        le=1,
        title=N_("Crossover rate"),
        description=N_("The chance that two parents are mixed. It is lower for parents above the mean."),
    )
    mutation: float = Field(
        default=0.8,
        ge=0,
        le=1,
        title=N_("Mutation rate"),
        description=N_("The chance that a child is changed at random. It is lower above the mean."),
    )


class Genes(NamedTuple):
    order: list[int]  # the shops that are not kept
    turns: list[int]  # by shop
    enhanced: bool  # the placement that reads them


class Slide(NamedTuple):
    shop: int
    turn: int
    path: list[Cell]  # of its top-left cell, from entry to rest; empty if the shop is left out


class _Population(NamedTuple):
    orders: np.ndarray  # by individual and place
    turns: np.ndarray  # by individual and shop
    fitness: np.ndarray  # by individual
    spots: np.ndarray  # by individual, its layout


def search(request: Request[Ramen]) -> Iterator[Progress]:
    instance, settings = request.instance, request.settings or Settings()
    lot, hall, kept = pack(instance), record(HALL), spots_of(request.keep)
    chance, enhanced = generator(request.seed), settings.placement == "enhanced"
    population = _first_population(request, settings.population, kept)
    if not population.orders.size:
        return
    elite, shown, everything = min(settings.elite, settings.population - 1), -1, lot["worth"].sum()
    last = (
        settings.generations if request.iterations is None else min(settings.generations, request.iterations)
    )
    for generation in range(1, last + 1):
        cursor = 0 if generation == 1 else elite * population.orders.shape[1]
        while cursor < population.orders.size:
            cursor = _evaluate(lot, hall, kept, population, enhanced, cursor)
            best = int(population.fitness.argmax())
            gained, shown = population.fitness[best] > shown, max(shown, population.fitness[best])
            yield Progress(_plan(request, population, best) if gained else None)
        figures = {"best": float(shown), "mean": float(population.fitness.mean())}
        log.debug("Generation %d: best %d, mean %.1f", generation, shown, figures["mean"])
        if request.tracing:
            genes = Genes(population.orders[best].tolist(), population.turns[best].tolist(), enhanced)
            yield Progress(frame=Frame(generation, _plan(request, population, best), figures, genes))
        if shown == everything:
            return
        ranking = np.argsort(-population.fitness, kind="stable")
        parents = _Population(*(field[ranking] for field in population))
        population = _Population(*(field.copy() for field in parents))
        _breed(lot, parents, population, elite, (settings.crossover, settings.mutation), chance)


def slides(instance: Ramen, genes: Genes, keep: Plan = ()) -> list[Slide]:
    """How each shop of an individual moves into place, in order."""
    lot, hall = pack(instance), record(HALL)
    _clear(lot, hall, spots_of(keep))
    found = []
    for shop in genes.order:
        settle(lot, hall, shop, genes.turns[shop], genes.enhanced)
        path = [(x, y) for x, y in hall["trail"][: hall["trail_length"]].tolist()]
        found.append(Slide(shop, genes.turns[shop], path))
    return found


def _first_population(request: Request[Ramen], size: int, kept: np.ndarray) -> _Population:
    shops, chance = len(request.instance.shops), np.random.default_rng(request.seed % 2**64)
    free_shops = np.flatnonzero(kept[:shops, TURN] == UNPLACED).astype(np.int64)
    return _Population(
        chance.permuted(np.tile(free_shops, (size, 1)), axis=1),
        chance.integers(request.instance.rotations, size=(size, shops)),
        np.full(size, -1, np.int64),
        np.tile(kept, (size, 1, 1)),
    )


def _plan(request: Request[Ramen], population: _Population, individual: int) -> Plan:
    return plan_of(population.spots[individual], request.keep, population.orders[individual].tolist())


@kernel
def _clear(lot: Record, hall: Record, kept: np.ndarray) -> None:
    hall.score = 0
    for y in range(ROWS):
        hall.free[y], hall.doors[y] = lot.floor[y], 0
    for shop in range(lot.shops):
        hall.spots[shop, TURN] = UNPLACED
        if kept[shop, TURN] != UNPLACED:
            put(lot, hall, spot_in(lot, kept, shop))


@kernel
def _evaluate(
    lot: Record, hall: Record, kept: np.ndarray, population: _Population, enhanced: bool, cursor: int
) -> int:
    """Place shops for one slice. The cursor counts them through all the orders."""
    length = population.orders.shape[1]
    hall.effort = 0
    while cursor < population.orders.size and hall.effort < SLICE_EFFORT:
        individual, place = divmod(cursor, length)
        if place == 0:
            _clear(lot, hall, kept)
        shop = population.orders[individual, place]
        settle(lot, hall, shop, population.turns[individual, shop], enhanced)
        if place == length - 1:
            population.fitness[individual] = hall.score
            for shop in range(lot.shops):
                for field in range(3):
                    population.spots[individual, shop, field] = hall.spots[shop, field]
        cursor += 1
    return cursor


@kernel
def _breed(
    lot: Record,
    parents: _Population,
    children: _Population,
    elite: int,
    rates: tuple[float, float],
    chance: np.ndarray,
) -> None:
    """Replace all children but the elite. The parents are ranked, best first."""
    size, (crossover, mutation) = len(parents.fitness), rates
    best, mean = parents.fitness[0], parents.fitness.sum() / size
    for child in range(elite, size):
        mother = min(below(chance, size), below(chance, size))
        father = min(below(chance, size), below(chance, size))
        mixed = uniform(chance) < crossover * _weakness(parents.fitness[min(mother, father)], mean, best)
        _cross(parents, mother, father if mixed else mother, children, child, chance)
        if uniform(chance) < mutation * _weakness(parents.fitness[mother], mean, best):
            _mutate(children.orders[child], children.turns[child], lot.rotations, chance)
        children.fitness[child] = -1


@inlined
def _weakness(fitness: int, mean: float, best: int) -> float:
    return 1.0 if fitness <= mean else max((best - fitness) / (best - mean), LEAST_SHARE)


@inlined
def _cross(
    parents: _Population, mother: int, father: int, children: _Population, child: int, chance: np.ndarray
) -> None:
    """A stretch of the mother's order stays where it is, and the other shops follow the father's order."""
    length, shops = parents.orders.shape[1], parents.turns.shape[1]
    one, other = below(chance, length), below(chance, length)
    start, end = min(one, other), max(one, other) + 1
    inherited = np.zeros(shops, np.bool_)
    for place in range(start, end):
        children.orders[child, place] = parents.orders[mother, place]
        inherited[parents.orders[mother, place]] = True
    place = 0
    for shop in parents.orders[father]:
        if not inherited[shop]:
            place = end if place == start else place
            children.orders[child, place] = shop
            place += 1
    for shop in range(shops):
        children.turns[child, shop] = parents.turns[father if below(chance, 2) else mother, shop]


@inlined
def _mutate(order: np.ndarray, turns: np.ndarray, rotations: int, chance: np.ndarray) -> None:
    """Swap two shops, and give one a random turn."""
    one, other = below(chance, len(order)), below(chance, len(order))
    order[one], order[other] = order[other], order[one]
    turns[order[below(chance, len(order))]] = below(chance, rotations)
