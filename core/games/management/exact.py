"""The best plan, by a forward search that a backward table guides and prunes."""

from collections.abc import Iterator

from core.games.management import rules, shelf
from core.games.management.beam import Effort, finding_of, run_beam, start_beam
from core.games.management.instance import Management
from core.games.management.steps import plan_of, wishes_of
from core.games.management.terms import stock_caps
from core.search import Progress, Request

EFFORTS = (Effort(1, False, 64), Effort(2, True, 64), Effort(64, True, 256), Effort(4096, True, 4096))


def search(request: Request[Management]) -> Iterator[Progress]:
    instance = request.instance
    start = rules.state_after(instance, request.keep)
    idle = rules.score(instance, start)
    if start.turn == instance.turns:
        yield Progress(bound=idle)
        return
    caps = [max(cap, held) for cap, held in zip(stock_caps(instance), start.stock, strict=True)]
    table = shelf.table_for(instance, caps)
    if table is None:
        return
    while table.first_filled > start.turn + 1:
        table.fill_towards(start.turn + 1)
        yield Progress()
    wishes = wishes_of(instance, request.near)
    best = idle if request.to_beat is None else request.to_beat
    for effort in EFFORTS:
        beam = start_beam(table.terms, table.outlook, start, wishes, effort, best)
        for _slice in run_beam(table.terms, table.outlook, beam):
            yield Progress()
        found = finding_of(beam)
        best = max(best, found.score)
        plan = [*request.keep, *plan_of(instance, start, found.path, request.near)] if found.path else None
        yield Progress(plan, found.bound)
        if found.whole:
            return
