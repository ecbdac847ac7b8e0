"""Queens: completions beside CP-SAT, and a million queens beside the textbook swap method."""

from collections.abc import Iterator
from random import Random
from statistics import geometric_mean, median

from benchmarks.measure import Options, Row, duration, timed
from benchmarks.peers.queens_cpsat import fastest_proof
from benchmarks.peers.queens_swaps import solve_by_swaps
from core.games.queens.game import GAME
from core.games.queens.instance import MAX_SIZE, Cell, Queens
from core.games.queens.plans import Step
from core.games.queens.rules import conflicts
from core.solving.review import review
from core.solving.solve import solve

SIZES = (8, 12, 16, 24, 32, 40, 50)
# The share of the columns that have a fixed queen, and of the other cells that are blocked.
KINDS = ((0.25, 0), (0.5, 0), (0.7, 0), (0.8, 0), (0.5, 0.2), (0.65, 0.2))


def run(options: Options) -> Iterator[Row]:
    random = Random(options.seed)
    solve(Queens(size=1000, fixed=((0, 0),)))
    solve(Queens(size=8), near=random_attempt(8, random))
    solve(GAME.new())
    yield from completions(random, 1 if options.quick else 4, SIZES[::3] if options.quick else SIZES)
    yield from attempts(random, 3 if options.quick else 20)
    yield from millions(random, 1 if options.quick else 5)


def completions(random: Random, each: int, sizes: tuple[int, ...]) -> Iterator[Row]:
    times: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    puzzles = [scattered(size, *kind, random) for size in sizes for kind in KINDS for _ in range(each)]
    solved = [timed(lambda puzzle=puzzle: solve(puzzle)) for puzzle in puzzles]
    for puzzle, (seconds, result) in zip(puzzles, solved, strict=True):
        peer = fastest_proof(puzzle, conflict_free=result.score == 0)
        assert result.proven, puzzle
        assert peer.score in (None, result.score), puzzle
        times[result.score == 0].append((seconds, peer.seconds))
    for conflict_free, pairs in times.items():
        ours, peers = map(geometric_mean, zip(*pairs, strict=True))
        kind = "with" if conflict_free else "without"
        yield Row(
            f"Queens, {len(pairs)} completions of size 8–50 {kind} a conflict-free answer",
            f"proven in {duration(ours)} (geometric mean), {peers / ours:.0f}× faster",
            f"CP-SAT: {duration(peers)}",
            "10×",
            peers >= 10 * ours,
        )


def attempts(random: Random, count: int) -> Iterator[Row]:
    board, plans = Queens(size=24), [random_attempt(24, random) for _ in range(count)]
    for work, call in (
        ("the best board nearest to", lambda plan: solve(board, near=plan)),
        ("an exact review of", lambda plan: review(board, plan)),
    ):
        seconds, results = zip(
            *(timed(lambda call=call, plan=plan: call(plan)) for plan in plans), strict=True
        )
        assert all(result.proven for result in results)
        yield Row(
            f"Queens, {work} a random 24 × 24 attempt",
            f"median {duration(median(seconds))}, slowest {duration(max(seconds))}",
        )


def millions(random: Random, repeats: int) -> Iterator[Row]:
    solve_by_swaps(2000, 0)
    swaps = [timed(lambda: solve_by_swaps(MAX_SIZE, random.getrandbits(32))) for _ in range(repeats)]
    assert not any(conflicts(rows) for _, rows in swaps)
    peer, ours = median(seconds for seconds, _ in swaps), time_to_zero(Queens(size=MAX_SIZE), repeats)
    yield Row(
        "Queens, a million on an empty board",
        f"{duration(ours)} (closed form, refereed), {peer / ours:.1f}× faster",
        f"swap method: {duration(peer)}, not refereed",
        "2×",
        peer >= 2 * ours,
    )
    tenth, whole = (time_to_zero(cluttered(size, random), repeats) for size in (MAX_SIZE // 10, MAX_SIZE))
    yield Row(
        "Queens, a million with 100 fixed queens and 10,000 blocked cells",
        f"{duration(whole)}; {duration(tenth)} for a tenth of the size",
    )


def time_to_zero(board: Queens, repeats: int) -> float:
    runs = [timed(lambda: solve(board)) for _ in range(repeats)]
    assert all(result.score == 0 for _, result in runs)
    return median(seconds for seconds, _ in runs)


def conflict_free_queens(size: int, count: int, random: Random) -> tuple[Cell, ...]:
    """Up to `count` queens at random cells, none of which attacks another."""
    queens: list[Cell] = []
    for _ in range(100 * count):
        column, row = random.randrange(size), random.randrange(size)
        clear = all(column != other and abs(row - at) not in (0, abs(column - other)) for other, at in queens)
        if clear and len(queens) < count:
            queens.append((column, row))
    return tuple(queens)


def scattered(size: int, fixed_share: float, blocked_share: float, random: Random) -> Queens:
    fixed = conflict_free_queens(size, round(fixed_share * size), random)
    cells = [(column, row) for column in range(size) for row in range(size) if column != row]
    blocked = tuple(cell for cell in cells if cell not in fixed and random.random() < blocked_share)
    return Queens(size=size, fixed=fixed, blocked=blocked)


def cluttered(size: int, random: Random) -> Queens:
    fixed = conflict_free_queens(size, 100, random)
    blocked = {(random.randrange(size), random.randrange(size)) for _ in range(10_000)}
    return Queens(size=size, fixed=fixed, blocked=tuple(blocked - set(fixed)))


def random_attempt(size: int, random: Random) -> list[Step]:
    return [Step(column=column, row=random.randrange(size)) for column in range(size)]
