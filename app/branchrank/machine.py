"""What this machine, or this container, allows."""

import fcntl
import resource
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from branchrank.errors import Conflict

_CGROUPS = Path("/sys/fs/cgroup")
_LIMIT_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # versions 2 and 1


def usable_memory() -> int:
    """Three quarters, which leaves the system room for the pages of mapped files."""
    return min([psutil.virtual_memory().total, *_cgroup_limits()]) * 3 // 4


def allow_many_open_files() -> None:
    """Each mapped file takes one, and so does each shard in the import folder."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS has a lower limit than it says
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def private_memory(pid: int) -> int:
    """What a process holds, without the mapped files that the system can take back."""
    with suppress(psutil.Error):
        use = psutil.Process(pid).memory_info()
        return use.rss - getattr(use, "shared", 0)
    return 0


@contextmanager
def holding(data_dir: Path, alone: bool) -> Iterator[None]:
    """Processes on one Redis share a data directory. One with its own queue must be `alone`."""
    with (data_dir / "lock").open("a+") as lock:
        try:
            fcntl.flock(lock, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict(
                "data_dir_in_use",
                f"Another Branchrank is using {data_dir}. Stop it, name another --data-dir, or "
                "give both the same --redis-url.",
            ) from None
        yield


def _cgroup_limits() -> Iterator[int]:
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controller, name = line.split(":", 2)
            if controller in _LIMIT_FILES:
                own = Path(name.lstrip("/"))
                for group in (own, *own.parents):
                    file = _CGROUPS / controller / group / _LIMIT_FILES[controller]
                    with suppress(OSError, ValueError):  # no such group here, or "max"
                        yield int(file.read_text())
