import subprocess
import sys

import pytest

from branchrank.jit import COMPILING
from tests.servers import Server, wait_until


def branchrank(*arguments, options=()):
    command = [sys.executable, *options, "-m", "branchrank", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_help_imports_nothing_heavy():
    helped = branchrank("--help", options=["-X", "importtime"])
    assert "serve" in helped.stdout
    imported = {line.split("|")[-1].strip() for line in helped.stderr.splitlines()}
    assert not imported & {"numpy", "polars", "pydantic", "fastapi"}


def test_serve_prints_its_addresses(embedded):
    assert f"Swagger UI is at {embedded.url}/docs" in embedded.log()
    assert embedded.http.get("/", follow_redirects=True).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["worker"], "--redis-url"),
        (["worker", "--redis-url", "user:secret@localhost"], "redis://"),
        (["serve", "--data-dir", __file__], "Cannot use the data directory"),
    ],
)
def test_a_bad_start_says_why_in_a_line(arguments, cause):
    refused = branchrank(*arguments)
    (line,) = refused.stderr.splitlines()
    assert refused.returncode == 2
    assert cause in line
    assert "secret" not in line


def test_a_waiting_user_is_told_that_kernels_are_compiling(tmp_path):
    with Server(tmp_path / "data", env={"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}) as server:
        address = f"/v1/graphs/{server.upload(b'a,b', wait=0)['id']}"
        progress = wait_until(
            lambda: (now := server.get(address)["progress"]) and now["message"] and now, 60
        )
        assert (progress["phase"], progress["message"]) == ("compiling", COMPILING)
        assert COMPILING in server.log()
