"""One array as the bytes of a `.npy` file."""

import io
import math
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from branchrank.formats.reading import decoding


def read_npy(content: bytes, name: str) -> NDArray[Any]:
    """With no copy, so a header cannot ask for more memory than the file has bytes."""
    with decoding(name, "a .npy array"):
        file = io.BytesIO(content)
        is_first = npy.read_magic(file) == (1, 0)
        shape, by_columns, dtype = (
            npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        )(file)
        values = np.frombuffer(content, dtype, math.prod(shape), file.tell())
        return values.reshape(shape, order="F" if by_columns else "C")


def npy_bytes(array: NDArray[Any]) -> bytes:
    header = io.BytesIO()
    npy.write_array_header_1_0(header, npy.header_data_from_array_1_0(array))
    return b"".join([header.getvalue(), array.data])
