"""Check that the pins resolve to wheels on each system, for every Python that run.py accepts there."""

import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
SYSTEMS = {  # as uv names each, and as Python does
    "x86_64-pc-windows-msvc": ("win-amd64", "AMD64"),
    "x86_64-apple-darwin": ("macosx-11.0-universal2", "x86_64"),
    "aarch64-apple-darwin": ("macosx-11.0-universal2", "arm64"),
    "x86_64-manylinux_2_28": ("linux-x86_64", "x86_64"),
    "aarch64-manylinux_2_28": ("linux-aarch64", "aarch64"),
}
RESOLVE = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--only-binary=:all:", "requirements.txt"]

advice = runpy.run_path(str(ROOT / "run.py"))["advice"]


def check(system: str) -> str:
    versions = [f"3.{minor}" for minor in range(100) if not advice((3, minor), *SYSTEMS[system], False)]
    for version in versions:
        target = [f"--python-platform={system}", f"--python-version={version}", f"--python={sys.executable}"]
        subprocess.run([*RESOLVE, *target], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    return f"Wheels for {system}: Python {', '.join(versions)}"


with ThreadPoolExecutor(len(SYSTEMS)) as threads:
    print(*threads.map(check, SYSTEMS), sep="\n")
