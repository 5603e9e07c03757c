"""`python -m codegen` rewrites openapi.json and the package's derived files."""

import json
import subprocess
import sys
from pathlib import Path

from branchrank.api.app import create_app
from branchrank.service.settings import Settings
from codegen import command_line, library

ROOT = Path(__file__).resolve().parents[1]
_PACKAGE = ROOT / "app/branchrank"
_NOTICE = "# Written by `make spec` from the request models. Edit those.\n"


def render() -> str:
    return json.dumps(create_app(Settings()).openapi(), indent=2)


def derived() -> dict[Path, str]:
    files = {
        _PACKAGE / "cli/fields.json": command_line.describe(),
        ROOT / "openapi/openapi.json": render() + "\n",
    }
    for name, source in library.sources().items():
        path = _PACKAGE / "library" / name
        for step in (["check", "--fix-only"], ["format"]):
            command = [sys.executable, "-m", "ruff", *step, "--quiet", f"--stdin-filename={path}"]
            source = subprocess.check_output(command, input=source, encoding="utf-8", cwd=ROOT)
        files[path] = _NOTICE + source
    return files


if __name__ == "__main__":
    for path, text in derived().items():
        path.write_text(text, encoding="utf-8")
