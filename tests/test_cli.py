import json
import signal
import socket
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from core.cli.commands import app
from core.games import NAMES
from core.store.settings import solo_solving
from tests.reference import cases
from tests.server import ROOT

BLUEPRINT = (
    "Blueprint {}: Each ore robot costs {} ore. Each clay robot costs {} ore. Each obsidian robot costs {}"
    " ore and {} clay. Each geode robot costs {} ore and {} obsidian.\n"
)


@pytest.fixture
def parlour(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, content in files.items():
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content), "utf-8"
            )
        return CliRunner().invoke(app, command.split(), catch_exceptions=False)

    return run


@pytest.mark.parametrize("game", NAMES)
def test_new_solve_score_and_review_feed_each_other(parlour, game):
    solved = parlour("solve puzzle --json", puzzle=parlour(f"new {game} --seed 3").stdout)
    best = json.loads(solved.stdout)
    assert set(best) == {"score", "bound", "proven", "plan", "solver", "seconds"} and best["proven"]
    assert json.loads(parlour("score puzzle plan --json", plan=solved.stdout).stdout) == {
        "score": best["score"]
    }
    graded = json.loads(parlour("review puzzle plan --json", plan=best["plan"]).stdout)
    assert (graded["best"], graded["proven"], graded["stopping_loss"]) == (best["score"], True, 0)
    assert all(
        (step["loss"], step["loss_range"], step["better"]) == (0, [0, 0], None) for step in graded["steps"]
    )
    assert f"{best['score']}, proven optimal" in parlour("solve puzzle").stdout


def test_keep_and_a_review_for_people(parlour):
    files = {"puzzle": parlour("new management --preset classic").stdout, "plan": [{"do": "wait"}] * 3}
    kept = json.loads(parlour("solve puzzle --keep plan --json", **files).stdout)
    assert kept["plan"][:3] == files["plan"] and kept["proven"] and kept["score"] < 2256
    graded, text = (parlour(f"review puzzle plan {option}").stdout for option in ("--json", ""))
    graded = json.loads(graded)
    assert sum(cause["amount"] for cause in graded["causes"]) == 2256 - 300 and graded["causes_proven"]
    assert {"products", "staff"} < {cause["cause"] for cause in graded["causes"]}
    assert all(("reason" in step) == (step["better"] is not None) for step in graded["steps"])
    assert "Cost: " in text and graded["causes"][0]["lesson"] in text


def test_blueprint_text_gives_each_optimum_and_the_totals(parlour):
    text = BLUEPRINT.format(1, 4, 2, 3, 14, 2, 7) + BLUEPRINT.format(2, 2, 3, 3, 8, 3, 12)
    assert "Quality sum: 33" in parlour("solve text", text=text).stdout
    assert "First three product: 3472" in parlour("solve text --minutes 32").stdout
    assert [json.loads(line)["score"] for line in parlour("solve text --json").stdout.splitlines()] == [9, 12]


def test_an_illegal_plan_exits_1(parlour):
    case = next(case for case in cases("ramen") if "illegal_plan" in case)
    for command in ("score puzzle plan", "review puzzle plan", "solve puzzle --keep plan"):
        result = parlour(command, puzzle=case["instance"], plan=case["illegal_plan"])
        assert (result.exit_code, result.stdout) == (1, "")
        assert result.stderr.startswith("plan: Step ") and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve missing", "missing: No such file"),
        ("solve good bad", "bad: size: must be at least 1"),
        ("solve good --solver magic", "no solver 'magic'"),
        ("solve good --seconds nan", "more than 0"),
        ("score good good", "good: This is an instance"),
        ("new chess", "must be one of"),
        ("new queens --preset nope", "no preset 'nope'"),
    ],
)
def test_bad_input_exits_2_with_the_cause(parlour, command, message):
    result = parlour(command, good={"game": "queens", "size": 4}, bad={"game": "queens", "size": 0})
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_solo_solving_is_switched_in_the_database(parlour, database):
    assert solo_solving()
    parlour("solo off")
    assert not solo_solving()


def test_a_port_in_use_gives_a_plain_message(parlour):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = parlour(f"--port {taken.getsockname()[1]}")
    assert result.exit_code == 2 and "in use" in result.stderr


def in_new_process(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, *arguments], text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


def test_a_second_start_loads_every_solver_and_imports_no_streamlit(parlour):
    for game in NAMES:
        parlour(f"solve {game}", **{game: parlour(f"new {game}").stdout})
    output, imports = in_new_process("-X", "importtime", ROOT / "parlour.py", "solve", *NAMES).communicate()
    assert output.count("proven optimal") == len(NAMES)
    assert "numba" in imports and "streamlit" not in imports and "sqlalchemy" not in imports


def test_the_tabu_log_goes_to_standard_error(parlour):
    parlour("score puzzle plan", puzzle={"game": "queens", "size": 8}, plan=[])
    options = ["--solver", "tabu", "--seed", "0", "--log", "debug", "--json"]
    output, log = in_new_process(ROOT / "parlour.py", "solve", "puzzle", *options).communicate()
    assert json.loads(output)["score"] == 0
    assert sum(" -> row " in line for line in log.splitlines()) == 12


@pytest.mark.skipif(sys.platform == "win32", reason="no SIGINT to send")
def test_ctrl_c_stops_a_solve_without_a_traceback(parlour):
    parlour(
        "solve small", small={"game": "queens", "size": 4}, large=parlour("new ramen --preset stadium").stdout
    )
    command = ["-u", ROOT / "parlour.py", "solve", "small", "large", "--seconds", "60", "--json"]
    # Under a background shell, children would inherit an ignored SIGINT.
    solving = in_new_process(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    solving.stdout.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        solving.wait(2)
    solving.send_signal(signal.SIGINT)
    assert "Traceback" not in solving.communicate()[1]
    assert solving.returncode == 130
