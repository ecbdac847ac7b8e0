"""Retry my mistakes: the position before each one, with the answer hidden. Any step that loses nothing will do."""

from dataclasses import dataclass, field
from typing import Any

from core.contract.errors import IllegalStep, InvalidInput
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_of
from core.hosting.limits import SOLVES
from core.i18n import _
from core.play import solver_jobs as coach
from core.play.moves import Move
from core.solving.review import Range, StepReview
from core.solving.solve import Result
from pages.parts import visitor
from pages.parts.boards import BOARDS
from pages.parts.boards.contract import Scene
from pages.parts.play.desk import Desk
from pages.parts.play.solving import POLL_SECONDS, Waiting
from pages.parts.web.surface import received, surface
from pages.parts.web.templates import render


@dataclass
class Retry:
    instance: Instance
    plan: Plan
    mistakes: list[StepReview]
    index: int = 0
    solved: int = 0
    desk: Desk = field(default_factory=lambda: Desk("retry"))
    tried: Any = None  # the step being judged, or the one accepted
    judging: Waiting[Result] | None = None
    accepted: bool = False
    shown: bool = False

    @property
    def mistake(self) -> StepReview:
        return self.mistakes[self.index]

    @property
    def before(self) -> Plan:
        return self.plan[: self.mistake.index]

    def take(self, move: Move) -> None:
        self.desk.look([move])
        if self.index == len(self.mistakes):
            return
        if move.kind == "next":
            self.index += 1
            self.tried, self.judging, self.accepted, self.shown = None, None, False, False
        elif move.kind == "show":
            self.shown = True
        elif move.kind == "play" and not self.accepted:
            self._try(move.value)

    def judge(self) -> None:
        if self.judging is None or (after := self.judging.answer()) is None:
            return
        assert after.score is not None
        self.judging, self.accepted = None, after.score >= self.mistake.reachable.low
        if self.accepted:
            self.solved += not self.shown
            return
        loss = Range(
            max(0, self.mistake.reachable.low - after.bound), self.mistake.reachable.high - after.score
        )
        step, self.tried = game_of(self.instance).describe(self.instance, self.tried), None
        self.desk.refusal = _("{step}: that costs {loss}. Try again.", step=step, loss=loss)

    def _try(self, wish: Any) -> None:
        game = game_of(self.instance)
        try:
            step, *later = game.steps_for(self.instance, self.before, wish)
            game.referee(self.instance, [*self.before, step])
        except (IllegalStep, InvalidInput) as fault:
            self.desk.refusal = fault.reason
            return
        if later:
            self.desk.refusal = _("That cannot be paid for yet. To save for it, wait.")
            return
        SOLVES.spend(visitor.caller())
        self.tried, self.judging = (
            step,
            Waiting(coach.best_plan(visitor.device(), self.instance, [*self.before, step])),
        )


def show_retry(retry: Retry) -> None:
    board, game = BOARDS[retry.instance.game], game_of(retry.instance)
    for move in received("retry"):
        retry.take(move)
    if retry.index == len(retry.mistakes):
        surface("retry", render("play/retried.html", retry=retry), board.script)
        return
    retry.judge()
    plan = [*retry.before, *([] if retry.tried is None else [retry.tried])]
    hint = retry.mistake.better if retry.shown and not retry.accepted else None
    html = render(
        "play/retry.html",
        retry=retry,
        drawing=board.play(Scene(retry.instance, plan, retry.desk.view, hint)),
        describe=lambda step: game.describe(retry.instance, step),
    )
    surface("retry", html, board.script, POLL_SECONDS if retry.judging else None)
