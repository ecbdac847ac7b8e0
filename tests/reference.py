"""The reference cases: instances with their best score, and a plan that reaches it."""

import json
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def cases(game):
    return json.loads((CASES / f"{game}.json").read_text(encoding="utf-8"))
