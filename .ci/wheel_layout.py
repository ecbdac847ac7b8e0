"""The build hook that lays out the wheel.

A user may have a `core` or `pages` of their own. So the wheel holds ours inside the package `parlour`,
and each `from core... import` becomes `from parlour.core... import`. The same goes for `pages`.
Nothing else is rewritten: code that imports by name must start from `__name__` or `__package__`.
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = ("core", "pages", ".streamlit")
OWN_IMPORT = re.compile(rb"^( *from )((?:core|pages)(?:\.\w+)* import )", re.MULTILINE)


class WheelLayout(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = tempfile.TemporaryDirectory()
        root, package = Path(self.root), Path(self.staging.name)
        shutil.copyfile(root / "parlour.py", package / "__init__.py")
        shutil.copyfile(root / "streamlit_app.py", package / "streamlit_app.py")
        for folder in FOLDERS:
            shutil.copytree(root / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
        for source in package.rglob("*.py"):
            source.write_bytes(OWN_IMPORT.sub(rb"\1parlour.\2", source.read_bytes()))
        build_data["force_include"][str(package)] = "parlour"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
