"""A genetic algorithm over Bottom-Left placement, for the lab. An iteration is a generation.

An individual has two genes: the order of the shops, and each shop's turn. Bottom-Left placement
(bottom_left.py) decodes them into a layout, and the score of that layout is the individual's fitness.

The best few individuals, the elite, are copied unchanged into the next generation. Each other child has two
parents, chosen by binary tournament. It gets its order by order crossover and its turns by uniform crossover,
and it may then mutate. The rates are adaptive, as in Srinivas and Patnaik: they are full for a parent at or
below the mean fitness, and lower for a fitter parent.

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
from core.games.ramen.genetic.bottom_left import LAYOUT, put, slide_into_place
from core.games.ramen.instance import Cell, Ramen
from core.games.ramen.packed import ROWS, TURN, UNPLACED, Record, pack, plan_of, record, spot_in, spots_of
from core.i18n import N_

LEAST_SHARE = 0.4  # the lowest rate factor; at 0, copies of the best would soon fill the population
SLICE_WORK = 1_000_000  # rows scanned between two pauses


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
    turns: list[int]  # [shop]
    enhanced: bool  # which form of Bottom-Left decodes them


class Slide(NamedTuple):
    shop: int
    turn: int
    path: list[Cell]  # of its top-left cell, from entry to rest; empty if the shop is left out


class _Population(NamedTuple):
    orders: np.ndarray  # [individual, place] a shop
    turns: np.ndarray  # [individual, shop]
    fitness: np.ndarray  # [individual] its score, or -1 until it is decoded
    spots: np.ndarray  # [individual, shop, 3] its layout, as in packed.py


def search(request: Request[Ramen]) -> Iterator[Progress]:
    instance, settings = request.instance, request.settings or Settings()
    lot, layout, kept = pack(instance), record(LAYOUT), spots_of(request.keep)
    rng, enhanced = generator(request.seed), settings.placement == "enhanced"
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
            cursor = _evaluate(lot, layout, kept, population, enhanced, cursor)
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
        _breed(lot, parents, population, elite, (settings.crossover, settings.mutation), rng)


def slides(instance: Ramen, genes: Genes, keep: Plan = ()) -> list[Slide]:
    """How each shop of an individual moves into place, in order."""
    lot, layout = pack(instance), record(LAYOUT)
    _clear(lot, layout, spots_of(keep))
    found = []
    for shop in genes.order:
        slide_into_place(lot, layout, shop, genes.turns[shop], genes.enhanced)
        path = [(x, y) for x, y in layout["positions"][: layout["position_count"]].tolist()]
        found.append(Slide(shop, genes.turns[shop], path))
    return found


def _first_population(request: Request[Ramen], size: int, kept: np.ndarray) -> _Population:
    shops, rng = len(request.instance.shops), np.random.default_rng(request.seed % 2**64)
    free_shops = np.flatnonzero(kept[:shops, TURN] == UNPLACED).astype(np.int64)
    return _Population(
        rng.permuted(np.tile(free_shops, (size, 1)), axis=1),
        rng.integers(request.instance.rotations, size=(size, shops)),
        np.full(size, -1, np.int64),
        np.tile(kept, (size, 1, 1)),
    )


def _plan(request: Request[Ramen], population: _Population, individual: int) -> Plan:
    return plan_of(population.spots[individual], request.keep, population.orders[individual].tolist())


@kernel
def _clear(lot: Record, layout: Record, kept: np.ndarray) -> None:
    layout.score = 0
    for y in range(ROWS):
        layout.free[y], layout.doors[y] = lot.floor[y], 0
    for shop in range(lot.shops):
        layout.spots[shop, TURN] = UNPLACED
        if kept[shop, TURN] != UNPLACED:
            put(lot, layout, spot_in(lot, kept, shop))


@kernel
def _evaluate(
    lot: Record, layout: Record, kept: np.ndarray, population: _Population, enhanced: bool, cursor: int
) -> int:
    """Decode individuals for one slice. `cursor` is a flat index into `orders`; the next one is returned."""
    length = population.orders.shape[1]
    layout.work = 0
    while cursor < population.orders.size and layout.work < SLICE_WORK:
        individual, place = divmod(cursor, length)
        if place == 0:
            _clear(lot, layout, kept)
        shop = population.orders[individual, place]
        slide_into_place(lot, layout, shop, population.turns[individual, shop], enhanced)
        if place == length - 1:
            population.fitness[individual] = layout.score
            for shop in range(lot.shops):
                for field in range(3):
                    population.spots[individual, shop, field] = layout.spots[shop, field]
        cursor += 1
    return cursor


@kernel
def _breed(
    lot: Record,
    parents: _Population,
    children: _Population,
    elite: int,
    rates: tuple[float, float],
    rng: np.ndarray,
) -> None:
    """Replace all children but the elite. The parents are ranked, best first."""
    size, (crossover, mutation) = len(parents.fitness), rates
    best, mean = parents.fitness[0], parents.fitness.sum() / size
    for child in range(elite, size):
        mother = min(below(rng, size), below(rng, size))
        father = min(below(rng, size), below(rng, size))
        mixed = uniform(rng) < crossover * _rate_factor(parents.fitness[min(mother, father)], mean, best)
        _cross(parents, mother, father if mixed else mother, children, child, rng)
        if uniform(rng) < mutation * _rate_factor(parents.fitness[mother], mean, best):
            _mutate(children.orders[child], children.turns[child], lot.rotations, rng)
        children.fitness[child] = -1


@inlined
def _rate_factor(fitness: int, mean: float, best: int) -> float:
    """What the crossover and mutation rates are multiplied by, for a parent of this fitness."""
    return 1.0 if fitness <= mean else max((best - fitness) / (best - mean), LEAST_SHARE)


@inlined
def _cross(
    parents: _Population, mother: int, father: int, children: _Population, child: int, rng: np.ndarray
) -> None:
    """Order crossover: one segment comes from the mother, and the other shops follow the father's order."""
    length, shops = parents.orders.shape[1], parents.turns.shape[1]
    one, other = below(rng, length), below(rng, length)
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
        children.turns[child, shop] = parents.turns[father if below(rng, 2) else mother, shop]


@inlined
def _mutate(order: np.ndarray, turns: np.ndarray, rotations: int, rng: np.ndarray) -> None:
    """Swap two shops, and give one a random turn."""
    one, other = below(rng, len(order)), below(rng, len(order))
    order[one], order[other] = order[other], order[one]
    turns[order[below(rng, len(order))]] = below(rng, rotations)
