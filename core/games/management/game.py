"""The management game, as the contract sees it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from core.contract.causes import Cause, Hindsight
from core.contract.game import Game, Outcome
from core.games.management import offers, reasons, rules
from core.games.management.causes import causes
from core.games.management.describe import describe
from core.games.management.instance import STEP_TYPE, WAIT, Management, Step
from core.games.management.presets import PRESETS


class ManagementGame(Game[Management, Step]):
    name = "management"
    instance_type = Management
    step_type = STEP_TYPE
    presets = PRESETS
    default_preset = "shifting"
    solvers = ("exact", "annealing")
    has_cards = True
    wait_step = WAIT

    def referee(self, instance: Management, plan: Sequence[Step]) -> Outcome:
        states = [rules.start(instance), *[turn.after for turn in rules.ledger(instance, plan)]]
        return Outcome(rules.score(instance, states[-1]), states)

    def bound(self, instance: Management) -> int:
        return rules.score(instance, rules.start(instance)) + instance.margin_bound

    def finished(self, instance: Management, plan: Sequence[Step]) -> bool:
        return len(plan) >= instance.turns

    def describe(self, instance: Management, step: Step) -> str:
        return describe(instance, step)

    def explain(self, instance: Management, before: Sequence[Step], step: Step, better: Step) -> str:
        return reasons.reason(instance, rules.state_after(instance, before), step, better)

    def causes(self, hindsight: Hindsight[Management]) -> list[Cause]:
        # Only a table hides more than face-down cards do: there, even a turn's own bids are sealed.
        bids_were_sealed = hindsight.known != self.visible(hindsight.instance, [])
        return causes(replace(hindsight, known=self.visible(hindsight.known, [])), bids_were_sealed)

    def steps_for(self, instance: Management, plan: Sequence[Step], wish: Any) -> list[Step]:
        return [offers.preview(instance, rules.state_after(instance, plan), wish).step]

    def warm_up_instances(self) -> list[Management]:
        return [self.new("market").model_copy(update={"storage": None})]

    def visible(self, instance: Management, plan: Sequence[Step]) -> Management:
        if not instance.face_down or self.finished(instance, plan):
            return instance
        seen = tuple(card for card in instance.cards if card.turn <= len(plan) + 1)
        return instance.model_copy(update={"cards": seen})


GAME = ManagementGame()
