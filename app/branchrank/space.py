"""Where the arrays that are as long as a graph's links are made: in memory, or in mapped files."""

import mmap
import os
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True)
class Disk:
    """Room for links that do not fit in memory."""

    folder: Path
    buffer_bytes: int
    """The most that work on the links may hold at once. Arrays with an entry per node are extra."""


def zeros(length: int, dtype: DTypeLike, disk: Disk | None) -> NDArray[Any]:
    """On a `disk`, the array maps a file that has no name, and so goes when the array does."""
    if disk is None or not length:
        return np.zeros(length, dtype)
    with TemporaryFile(dir=disk.folder) as file:
        size = length * np.dtype(dtype).itemsize
        # A full disk must fail here, and not as a signal in the middle of a kernel.
        os.posix_fallocate(file.fileno(), 0, size)
        return np.frombuffer(mmap.mmap(file.fileno(), size), dtype)
