"""Kernels that turn fields of text into integers, or into their distinct strings."""

import numpy as np
import polars as pl
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from branchrank.arrays import Ints, Nodes
from branchrank.formats.cells import Cells
from branchrank.jit import inlined, kernel

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]
_Position = int | np.int64

_LF, _CR, _MINUS, _ZERO = b"\n\r-0"
_ONES = np.uint64(0x0101010101010101)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MOST_DIGITS = 18


def padded(block: bytes) -> Bytes:
    """A copy with line ends after it, so that a word can be read at its last byte."""
    data = np.empty(len(block) + 9, dtype=np.uint8)
    data[: len(block)] = np.frombuffer(block, dtype=np.uint8)
    data[len(block) :] = _LF
    return data


def words_of(data: Bytes) -> Words:
    """The eight bytes from each position on, the first of them lowest."""
    return np.ndarray(len(data) - 7, dtype=np.uint64, buffer=data, strides=(1,))


def cells_of(data: Bytes, starts: Nodes, ends: Nodes) -> Cells:
    numbers = _integers(data, words_of(data), starts, ends)
    if len(numbers) == len(starts):
        return Cells(pl.Series(numbers))
    picks, joined, lengths = _distinct(data, words_of(data), starts, ends)
    values = pl.Series([joined.tobytes()]).cast(pl.String).str.split("\r")[0]
    return Cells(values, picks, lengths)


def integer_columns(block: bytes, separator: str, width: int) -> Ints | None:
    """The columns of a block that has nothing but `width` integers a line, as most large ones."""
    if not block[:1].isdigit() or not block.endswith(b"\n"):
        return None
    data = padded(block)
    columns, is_plain = _integer_columns(data, words_of(data), len(block), ord(separator), width)
    return columns if is_plain else None


@inlined
def _integer_at(data: Bytes, words: Words, start: _Position) -> tuple[_Position, _Position]:
    """The digits at `start` as a number, and their end; -1 if they would not be written so."""
    digits = words[np.uint64(start)] ^ _ONES * np.uint64(_ZERO)
    others = (digits | digits + _ONES * np.uint64(6)) & _ONES * np.uint64(0xF0)
    count = np.int64(trailing_zeros(others)) >> 3
    if count == 0 or (data[np.uint64(start)] == _ZERO and count > 1):
        return 0, -1
    # Add up neighbouring digits, then pairs, then fours.
    digits <<= np.uint64(64 - 8 * count)
    digits = digits * np.uint64(10 << 8 | 1) >> np.uint64(8) & np.uint64(0x00FF00FF00FF00FF)
    digits = digits * np.uint64(100 << 16 | 1) >> np.uint64(16) & np.uint64(0x0000FFFF0000FFFF)
    number, end = np.int64(digits * np.uint64(10_000 << 32 | 1) >> np.uint64(32)), start + count
    while count == 8 and _ZERO <= data[end] <= _ZERO + 9:
        if end - start == _MOST_DIGITS:
            return 0, -1
        number = 10 * number + np.int64(data[end]) - _ZERO
        end += 1
    return number, end


@inlined
def count_lines(data: Bytes, size: int) -> int:
    count = np.uint32(0)
    for at in range(size):
        count = np.uint32(count + np.uint32(data[at] == _LF))
    return int(np.int64(count))


@kernel
def _integer_columns(
    data: Bytes, words: Words, size: int, separator: int, width: int
) -> tuple[Ints, bool]:
    rows = min(count_lines(data, size), size // (2 * width))
    columns = np.empty((width, rows), np.int64)
    at: _Position = 0
    for row in range(rows):
        for column in range(width):
            columns[column, row], at = _integer_at(data, words, at)
            if at < 0 or data[np.uint64(at)] != (separator if column < width - 1 else _LF):
                return columns, False
            at += 1
    return columns, bool(at == size)


@kernel
def _integers(data: Bytes, words: Words, starts: Nodes, ends: Nodes) -> Ints:
    """The fields as numbers, up to the first that would not be written back the same."""
    numbers = np.empty(len(starts), np.int64)
    for index in range(len(starts)):
        negative = data[starts[index]] == _MINUS
        number, end = _integer_at(data, words, np.int64(starts[index]) + negative)
        if end != ends[index] or (negative and number == 0):
            return numbers[:index]
        numbers[index] = -number if negative else number
    return numbers


@inlined
def _word(words: Words, at: _Position, end: _Position) -> np.uint64:
    """The word at `at`, without the bytes from `end` on."""
    word: np.uint64 = words[np.uint64(at)] << np.uint64(8 * max(0, at + 8 - end))
    return word


@inlined
def _same(words: Words, starts: Nodes, ends: Nodes, one: int, other: int) -> bool:
    start, end, there = np.int64(starts[one]), np.int64(ends[one]), np.int64(starts[other])
    if end - start != ends[other] - there:
        return False
    for at in range(start, end, 8):
        if _word(words, at, end) != _word(words, at + there - start, end + there - start):
            return False
    return True


@kernel
def _distinct(data: Bytes, words: Words, starts: Nodes, ends: Nodes) -> tuple[Nodes, Bytes, Nodes]:
    """Each field's number among the distinct ones, those joined by CR, and their lengths."""
    bits = 2
    while 1 << bits < 2 * len(starts):
        bits += 1
    seen_at = np.full(1 << bits, -1, np.int32)
    picks, lengths = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32)
    joined = np.empty(len(data) + len(starts), np.uint8)
    count = size = 0
    for index in range(len(starts)):
        start, end = np.int64(starts[index]), np.int64(ends[index])
        mixed = np.uint64(end - start)
        for at in range(start, end, 8):
            mixed = (mixed ^ _word(words, at, end)) * _MIXER
            mixed ^= mixed >> np.uint64(32)
        slot = np.int64(mixed * _MIXER >> np.uint64(64 - bits))
        while seen_at[slot] >= 0 and not _same(words, starts, ends, index, seen_at[slot]):
            slot = (slot + 1) & (len(seen_at) - 1)
        if seen_at[slot] >= 0:
            picks[index] = picks[seen_at[slot]]
            continue
        seen_at[slot], picks[index], lengths[count] = index, count, end - start
        for at in range(end - start):
            joined[np.uint64(size + at)] = data[np.uint64(start + at)]
        size += int(end - start) + 1
        joined[size - 1] = _CR
        count += 1
    return picks, joined[: max(0, size - 1)], lengths[:count]
