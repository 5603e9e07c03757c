"""Real installs without a network: dependencies are lent by the environment that runs the tests."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "app" / "branchrank"
# pip reads its "no-" variables the wrong way round: this one turns build isolation off.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_COMPILE": "0"}


def run(command, folder, env=None):
    """The output of a command that must succeed."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("BRANCHRANK_", "MAKE"))}
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=inherited | (env or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def within(folder, command):
    """`command`, for a `Process` that should run in `folder`."""
    return ["sh", "-c", 'cd "$0" && exec "$@"', folder, *command]


def dependencies(project, *extras):
    declared = tomllib.loads((project / "pyproject.toml").read_text())["project"]
    optional = [text for extra in extras for text in declared["optional-dependencies"][extra]]
    return declared["dependencies"] + optional


def lend(folder, requirements):
    """`folder`, filled with links to these packages, to what they need, and to nothing else."""
    folder.mkdir(parents=True, exist_ok=True)
    pending, seen = [(Requirement(text), "") for text in requirements], set()
    while pending:
        wanted, extra = pending.pop()
        if str(wanted) in seen or (wanted.marker and not wanted.marker.evaluate({"extra": extra})):
            continue
        seen.add(str(wanted))
        package = distribution(wanted.name)
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (folder / name).exists():
                (folder / name).symlink_to(package.locate_file(name))
        for extra in ("", *wanted.extras):
            pending += [(Requirement(text), extra) for text in package.requires or ()]
    return folder


def install(folder, target, project):
    """A new environment with `target` and only the dependencies that `project` declares."""
    run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], folder)
    tools = lend(folder / "tools", ["pip", "hatchling"])
    lend(site_packages(folder / "venv"), dependencies(project))
    pip = [folder / "venv/bin/python", "-m", "pip", "install", target]
    run(pip, folder, OFFLINE | {"PYTHONPATH": str(tools)})
    return folder / "venv/bin"


def site_packages(venv):
    return next(venv.glob("lib/python*/site-packages"))


def lend_kernels(cache_of):
    """Copy the checkout's compiled kernels to `cache_of(a module's folder in the package)`.

    Numba uses one only if its source is the same."""
    for file in PACKAGE.rglob("__pycache__/*.nb[ic]"):
        cache = cache_of(file.parents[1].relative_to(PACKAGE))
        cache.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, cache)
