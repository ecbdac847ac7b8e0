"""Set Parlour up in .venv, then run it.

python run.py              start the app
python run.py test         run all the tests, on two cores
python run.py test ARGS    run pytest with exactly those arguments
python run.py host         any other arguments go to the `parlour` command
"""

from __future__ import annotations  # so that an old Python gets as far as the advice

import os
import platform
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
ON_TWO_CORES = ["--numprocesses=2", "--dist=worksteal"]

# The Pythons for which every requirement has a wheel. .ci/wheels.py checks them.
OLDEST, NEWEST, NEWEST_ON_INTEL_MAC = (3, 11), (3, 14), (3, 13)


def advice(version: tuple[int, int], build: str, processor: str, is_free_threaded: bool) -> str | None:
    """Which Python to install, if this one will not do. `build` is as sysconfig names it."""
    newest = NEWEST_ON_INTEL_MAC if build.startswith("macosx") and processor == "x86_64" else NEWEST
    wanted = f"install Python {newest[0]}.{newest[1]}"
    source = "from https://www.python.org/downloads/ and run this with it."
    if build in ("win32", "win-arm64"):
        return f'Parlour needs an x64 Python, also on Arm: {wanted}, "Windows installer (64-bit)", {source}'
    if not OLDEST <= version <= newest:
        return f"Parlour cannot use Python {version[0]}.{version[1]} on this computer: {wanted} {source}"
    if is_free_threaded:
        return f"Parlour cannot use a free-threaded Python: {wanted} {source}"
    return None


def install(requirements: Path) -> None:
    """Install those requirements, unless that has been done since any were last changed."""
    wanted = "".join(
        path.read_text() for path in [ROOT / "requirements.txt", *sorted(ROOT.glob("requirements/*"))]
    )
    receipt = ENVIRONMENT / f"installed-{requirements.name}"
    if PYTHON.exists() and receipt.exists() and receipt.read_text() == wanted:
        return
    print("Setting up. This takes a minute, once.", file=sys.stderr)
    for interpreter in ENVIRONMENT.glob("bin/python*"):  # venv would keep those of another Python
        interpreter.unlink()
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")  # a copy may not find its libraries
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", str(requirements)], stdout=sys.stderr):
        sys.exit("The packages could not be installed; pip's message is above.")
    receipt.write_text(wanted)


def main(arguments: list[str]) -> int:
    is_free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    if line := advice(sys.version_info[:2], sysconfig.get_platform(), platform.machine(), is_free_threaded):
        sys.exit(line)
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
