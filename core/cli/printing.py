"""Results as the command line prints them, for people and as JSON."""

import re
from typing import Any

from core.contract.schema import Instance
from core.games import game_of
from core.solving.review import Review
from core.solving.solve import Result

MAX_STEPS_SHOWN = 500
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def result_json(result: Result) -> dict[str, Any]:
    return {
        "score": result.score,
        "bound": result.bound,
        "proven": result.proven,
        "plan": list(result.plan),
        "solver": result.solver,
        "seconds": round(result.seconds, 6),
    }


def result_text(instance: Instance, result: Result, source: str, with_plan: bool) -> str:
    lines = [f"{instance.name or source}: {_standing(result)} ({result.solver}, {result.seconds:.3f} s)"]
    if result.note:
        lines.append(result.note)
    if with_plan:
        shown = result.plan[:MAX_STEPS_SHOWN]
        lines += [
            f"{number:4}  {game_of(instance).describe(instance, step)}"
            for number, step in enumerate(shown, 1)
        ]
        if len(result.plan) > len(shown):
            lines.append(f"and {len(result.plan) - len(shown):,} more steps; --json prints them all")
    return _printable(lines)


def totals_text(instances: list[Instance], results: list[Result]) -> str:
    totals = game_of(instances[0]).totals(instances, [result.score or 0 for result in results])
    caveat = "" if all(result.proven for result in results) else "at least "
    return "\n".join(
        f"{name.replace('_', ' ').capitalize()}: {caveat}{value}" for name, value in totals.items()
    )


def score_text(score: int | None) -> str:
    return "Legal so far; it has no score until it is complete." if score is None else f"Score: {score}"


def review_json(graded: Review) -> dict[str, Any]:
    return {
        "score": graded.score,
        "best": graded.best.score,
        "proven": graded.proven,
        "stopping_loss": graded.stopping_loss and graded.stopping_loss.exact,
        "stopping_loss_range": graded.stopping_loss,
        "causes": [finding._asdict() for finding in graded.causes],
        "causes_proven": graded.diagnosis.proven,
        "steps": [
            {"loss": step.loss.exact, "loss_range": step.loss, "better": step.better, "grade": step.grade}
            | ({"reason": step.reason} if step.reason else {})
            for step in graded.steps
        ],
    }


def review_text(instance: Instance, graded: Review) -> str:
    game = game_of(instance)
    lines = [score_text(graded.score), f"Best: {_standing(graded.best)}"]
    if game.visible(instance, []) != instance:
        lines.append("The cards were face down, so the best score and the losses are hindsight.")
    about = "" if graded.diagnosis.proven else "about "
    lines += [f"{cause}, {about}{amount}: {lesson}" for cause, amount, lesson in graded.causes if amount]
    for step in graded.steps:
        lines.append(
            f"{step.index + 1:4}  {step.loss!s:>7}  {step.grade:<10}  {game.describe(instance, step.step)}"
        )
        if step.loss.low:
            lines.append(f"{'':27}{step.reason}")
    if graded.stopping_loss:
        lines.append(f"Still to gain after the last step: {graded.stopping_loss}")
    return _printable(lines)


def _standing(result: Result) -> str:
    if result.proven:
        return f"{result.score}, proven optimal"
    found = "no whole plan found" if result.score is None else f"{result.score}, best found"
    return f"{found}; at most {result.bound}"


def _printable(lines: list[str]) -> str:
    """Names come from files, and must not be able to steer the terminal."""
    return "\n".join(CONTROL.sub(" ", line) for line in lines)
