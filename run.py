"""Set Parlour up in .venv, then run it.

python run.py              start the app
python run.py test         run all the tests, on two cores
python run.py test ARGS    run pytest with exactly those arguments
python run.py host         any other arguments go to the `parlour` command
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ON_TWO_CORES = ["--numprocesses=2", "--dist=worksteal"]


def install(requirements: Path) -> None:
    """Install those requirements, unless that has been done since any were last changed."""
    wanted = "".join(
        path.read_text() for path in [ROOT / "requirements.txt", *sorted(ROOT.glob("requirements/*"))]
    )
    receipt = ENVIRONMENT / f"installed-{requirements.name}"
    if receipt.exists() and receipt.read_text() == wanted:
        return
    print("Setting up. This takes a minute, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(requirements)], stdout=sys.stderr):
        sys.exit("The packages could not be installed; pip's message is above.")
    receipt.write_text(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Parlour needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install(ROOT / "requirements" / "dev.txt")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *(arguments[1:] or ON_TWO_CORES)]
    else:
        install(ROOT / "requirements.txt")
        command = [str(PYTHON), str(ROOT / "parlour.py"), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda number, frame: None)  # Ctrl-C is the child's to answer
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
