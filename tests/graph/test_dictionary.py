"""Numbering texts, against a Python dict."""

import numpy as np
import polars as pl
import pytest

from branchrank.graph import dictionary
from branchrank.graph.texts import PackedText


@pytest.mark.parametrize("collides", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_texts_are_numbered_as_they_first_appear(seed, collides, monkeypatch):
    if collides:  # every hash is then 0
        monkeypatch.setattr(dictionary, "_SECRET", np.frombuffer(bytes(24), np.uint64))
    rng, ours, expected = np.random.default_rng(seed), dictionary.Dictionary(), {}
    for count in (0, 1, 300, 900 if collides else 20_000):
        # They differ in one place, on either side of the ends of words and runs.
        shapes = rng.integers([140, 3, 70], size=(count, 3))
        given = [
            "a" * before + "\0éb"[odd] * bool(after) + "a" * after for before, odd, after in shapes
        ]
        utf8, bounds = PackedText.of(pl.Series(given, dtype=pl.String))
        numbers = ours.numbers(utf8, bounds[:-1], bounds[1:])
        assert numbers.tolist() == [expected.setdefault(text, len(expected)) for text in given]
        assert ours.texts().series().to_list() == list(expected)
