"""Run the benchmark suites and print one Markdown table: `python -m benchmarks [SUITE...]`."""

import argparse
import os
import platform
import secrets
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Options

SUITES = (
    "management",
    "deals",
    "review",
    "annealing",
    "ramen",
    "ramen_large",
    "queens",
    "geodes",
    "interfaces",
)
VERDICTS = {True: "met", False: "**missed**", None: ""}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(SUITES)}; all by default")
parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="for the fresh instances")
parser.add_argument("--quick", action="store_true", help="few instances and short budgets")
parser.add_argument("--rust-geodes", type=Path, metavar="BINARY", help="the Rust peer; see docs/benchmark.md")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - set(SUITES):
    parser.error(f"no such suite: {', '.join(unknown)}")

machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
print(f"Seed {arguments.seed}; {machine}\n")
print("| work | Parlour | peer | target | |\n|---|---|---|---|---|")
for suite in arguments.suites or SUITES:
    for row in import_module(f"benchmarks.{suite}").run(
        Options(arguments.seed, arguments.quick, arguments.rust_geodes)
    ):
        print(f"| {row.work} | {row.ours} | {row.peer} | {row.target} | {VERDICTS[row.met]} |", flush=True)
