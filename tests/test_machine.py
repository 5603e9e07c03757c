"""Containers, other systems, and the cache of kernels."""

import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from branchrank import machine
from branchrank.service.admission import limits
from branchrank.service.admission.budget import ThreadBudget
from branchrank.space import PROCESS
from tests.installs import ROOT

SUM = """
import numpy as np
from branchrank.engine.kernels.row_sums import gather
gather(np.ones(4), np.arange(4, dtype=np.uint32), None, total := np.zeros(1))
print(total[0])
"""


@pytest.mark.parametrize(
    ("line", "files", "cores"),
    [
        ("0::/pod/own", {"pod/cpu.max": "150000 100000", "pod/own/cpu.max": "max 100000"}, 2),
        (
            "3:cpu,cpuacct:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            1,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, None),
    ],
)
def test_a_containers_cpu_quota(line, files, cores, tmp_path, monkeypatch):
    for name, text in (files | {"own": line}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_CGROUPS", tmp_path / "own")
    assert machine.cpu_quota() == cores


def test_mapped_files_never_count_as_memory(monkeypatch):
    monkeypatch.setattr("psutil.Process.memory_info", lambda _: SimpleNamespace(rss=1 << 40))
    assert machine.private_memory(os.getpid()) == 0


def test_heavy_work_waits_for_memory_and_light_work_passes(monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE_SECONDS", 0.05)
    budget = ThreadBudget(PROCESS + 100)

    def reserve(size):
        with budget.reserved(PROCESS + size):
            return threading.get_ident()

    with ThreadPoolExecutor(1) as other:
        with budget.reserved(PROCESS + 30), budget.reserved(PROCESS + 30):
            assert other.submit(reserve, 40).result()
            assert other.submit(reserve, 41).exception().code == "too_busy"
        assert other.submit(reserve, 1000).result()


def test_the_cache_follows_inlined_code_and_need_not_be_writable(tmp_path):
    package = shutil.copytree(
        ROOT / "app/branchrank",
        tmp_path / "branchrank",
        ignore=shutil.ignore_patterns("__pycache__"),
    )

    def total(**env):
        env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": "", **env}
        return float(subprocess.check_output([sys.executable, "-B", "-c", SUM], env=env))

    assert total() == 4
    lanes = package / "engine/kernels/lanes.py"
    lanes.write_text(
        lanes.read_text().replace("return row if array", "return builder.fneg(row) if array")
    )
    assert total() == -4
    (index,) = package.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:20])
    assert total() == -4
    shutil.rmtree(index.parent)
    index.parent.touch()  # a file in the way stops root too
    assert total(XDG_CACHE_HOME=str(index.parent), HOME=str(index.parent)) == -4
