"""What some tests need beyond the checkout. They skip where it is missing, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_path(relative):
    path = SHARED_DATA / relative
    if not path.exists():
        missing(f"needs the public data set ../shared/data/{relative}")
    return path


def program_path(name):
    return shutil.which(name) or missing(f"needs {name} on the PATH")
