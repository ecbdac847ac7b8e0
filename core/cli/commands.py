"""The commands and their options."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from core.cli import printing
from core.contract import search
from core.contract.errors import IllegalStep, ParlourError
from core.contract.game import Plan
from core.contract.schema import Instance
from core.games import game_named, game_of
from core.hosting.public import KEY_VARIABLE, URL_VARIABLE
from core.puzzles.files import MAX_FILE_BYTES, read_instance, read_instances, read_plan, to_text
from core.solving.review import review
from core.solving.solve import Budget, Result, solve, solve_all

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


class LogLevel(StrEnum):
    INFO = "info"
    DEBUG = "debug"
    TRACE = "trace"


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


def _positive(seconds: float) -> float:
    if not seconds > 0:
        raise typer.BadParameter("must be more than 0")
    return seconds


def _web_address(url: str | None) -> str | None:
    if url is not None and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[^\s?#]*)?", url):
        raise typer.BadParameter("must be an address such as https://parlour.example.org")
    return url


InstanceFile = Annotated[Path, typer.Argument(metavar="FILE", help="An instance; - is standard input.")]
PlanFile = Annotated[Path, typer.Argument(metavar="PLAN", help="A JSON list of steps.")]
Port = Annotated[int, typer.Option(min=1, max=65535)]
Seconds = Annotated[float, typer.Option(callback=_positive, help="The time limit for each instance.")]
Minutes = Annotated[
    int | None, typer.Option(help="The length of the game, for blueprint text.  [default: 24]")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each instance.")]


@app.callback(invoke_without_command=True)
def play(context: typer.Context, port: Port = 8501) -> None:
    """Optimisation games played against par. With no command, serve them on this computer."""
    if context.invoked_subcommand is None:
        from core.cli.serve import serve_here

        with _blaming():
            serve_here(port)


@app.command()
def host(
    port: Port = 8501,
    public: Annotated[
        bool, typer.Option("--public", help="Serve the internet, through cloudflared or tailscale.")
    ] = False,
    public_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar=URL_VARIABLE,
            callback=_web_address,
            help="Serve behind your own tunnel or proxy, which has this address.",
        ),
    ] = None,
) -> None:
    """Serve a class: on the local network, or anywhere."""
    from core.cli import serve

    if public and public_url:
        raise typer.BadParameter("choose --public or --public-url, and not both")
    with _blaming():
        if public:
            serve.serve_through_tunnel(port)
        elif public_url:
            serve.serve_behind_proxy(port, public_url)
        else:
            serve.serve_network(port)


@app.command()
def key(
    new: Annotated[bool, typer.Option("--new", help="Replace it. Rooms and their hosts stay.")] = False,
) -> None:
    """Print the key that lets someone make rooms on a public server."""
    from core.classroom import server_key

    if new and os.environ.get(KEY_VARIABLE):
        raise typer.BadParameter(f"the key comes from {KEY_VARIABLE}, so change it there")
    with _blaming():
        print(server_key.issue(replace=new))


@app.command()
def solo(switch: Switch) -> None:
    """Switch Optimize, hints and the lab on or off outside class rounds. No restart is needed."""
    from core.store.settings import set_solo_solving

    with _blaming():
        set_solo_solving(switch == Switch.ON)
    print(f"Solo solving is {switch}.")


@app.command()
def new(
    game: str, preset: str | None = None, seed: Annotated[int | None, typer.Option(min=0)] = None
) -> None:
    """Print an instance of management, ramen, queens or geodes."""
    with _blaming():
        print(to_text(game_named(game).new(preset, seed).to_json()), end="")


@app.command("solve")
def solve_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Instances, or blueprint text.")],
    solver: Annotated[str | None, typer.Option(help="exact, or one of the lab's methods.")] = None,
    seconds: Seconds = 10,
    iterations: Annotated[
        int | None, typer.Option(min=1, max=10**15, help="A lab method's most steps.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1)] = 0,
    keep: Annotated[Path | None, typer.Option(metavar="PLAN", help="Steps to start with.")] = None,
    minutes: Minutes = None,
    log: Annotated[LogLevel | None, typer.Option(case_sensitive=False, help="Log to standard error.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find the best plan."""
    if log:
        search.log.addHandler(logging.StreamHandler())
        search.log.setLevel(search.TRACE if log == LogLevel.TRACE else log.upper())
    read = []
    for file in files:
        with _blaming(file):
            read.append(read_instances(_content(file), minutes))
    kept, budget = _content(keep) if keep else b"[]", Budget(seconds, iterations)
    for file, instances in zip(files, read, strict=True):
        if keep or log or len(instances) == 1:
            results: Iterator[Result] = (
                solve(instance, _refereed(instance, keep, kept)[0], (), solver, budget, seed)
                for instance in instances
            )
        else:
            results = solve_all(instances, solver, budget, seed)
        _print_results(file, instances, results, as_json)


@app.command()
def score(file: InstanceFile, plan: PlanFile, minutes: Minutes = None, as_json: AsJson = False) -> None:
    """Referee a plan."""
    _steps, points = _refereed(_only_instance(file, minutes), plan, _content(plan))
    print(json.dumps({"score": points}) if as_json else printing.score_text(points))


@app.command("review")
def review_plan(
    file: InstanceFile,
    plan: PlanFile,
    seconds: Seconds = 10,
    minutes: Minutes = None,
    as_json: AsJson = False,
) -> None:
    """Say what each step of a plan cost."""
    instance = _only_instance(file, minutes)
    steps, _score = _refereed(instance, plan, _content(plan))
    with _blaming(plan):
        graded = review(instance, steps, seconds)
    print(json.dumps(printing.review_json(graded)) if as_json else printing.review_text(instance, graded))


def run() -> None:
    # Names in any script must survive a Windows pipe, whose default is a legacy code page.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    app(prog_name="parlour")


def _print_results(file: Path, instances: list[Instance], results: Iterator[Result], as_json: bool) -> None:
    printed = []
    for instance in instances:
        with _blaming(file):
            result = next(results)
        if as_json:
            print(json.dumps(printing.result_json(result)))
        else:
            print(printing.result_text(instance, result, str(file), with_plan=len(instances) == 1))
        printed.append(result)
    if not as_json and len(instances) > 1:
        print(printing.totals_text(instances, printed))


def _only_instance(file: Path, minutes: int | None) -> Instance:
    with _blaming(file):
        return read_instance(_content(file), length=minutes)


def _refereed(instance: Instance, file: Path | None, content: bytes) -> tuple[Plan, int | None]:
    with _blaming(file):
        steps = read_plan(instance, content)
        return steps, game_of(instance).referee(instance, steps).score


def _content(file: Path) -> bytes:
    with _blaming(file), sys.stdin.buffer if file == Path("-") else file.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


@contextmanager
def _blaming(file: Path | None = None) -> Iterator[None]:
    """Turn a fault into one plain line and an exit code: 1 for an illegal plan, 2 for bad input."""
    try:
        yield
    except (ParlourError, OSError) as fault:
        cause = fault.strerror if isinstance(fault, OSError) else fault
        print(f"{file}: {cause}" if file else cause, file=sys.stderr)
        raise typer.Exit(1 if isinstance(fault, IllegalStep) else 2) from None
