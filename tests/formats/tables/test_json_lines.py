import json

import pytest

from tests.formats.reading import links, read, refusal, skipped, unweighted

MANY = "".join(f'{{"source": {n}, "target": {n + 1}, "weight": 2}}\n' for n in range(9000))


def test_records_may_differ_in_order_and_type():
    text = '{"source": "a", "target": 1}\n\n{"target": "a", "source": 1, "weight": 2}\n'
    assert links(read(text)) == {("a", "1"): 1, ("1", "a"): 2}
    assert links(read('["a", "b"]\n["b", "c"]\n["c", "a"]\n')) == unweighted("a b", "b c", "c a")


def test_a_weight_that_comes_late_is_not_dropped():
    late = '{"source": "a", "target": "b"}\n' * 400 + '{"source": "b", "target": "c", "weight": 2}'
    assert links(read(late, **refusal(late).extensions["options"]))["b", "c"] == 2


@pytest.mark.parametrize(
    ("record", "link", "weight"),
    [
        ({"source": "x", "target": 7.0, "weight": 0.5}, ("x", "7"), 0.5),
        ({"source": 1, "target": 7.5, "weight": "3"}, ("1", "7.5"), 3),
        ({"source": 1, "target": 2**70}, ("1", str(2**70)), 1),
    ],
)
def test_an_odd_record_among_regular_ones_is_read_exactly(record, link, weight):
    found = links(read(f"{MANY}{json.dumps(record)}\n{MANY}"))
    assert (found[link], found["0", "1"], len(found)) == (weight, 4, 9001)


@pytest.mark.parametrize(
    "line", ['{"source": 1', '{"source": 1}', "[1, 2]", '{"source": 1, "target": 2, "weight": -1}']
)
def test_a_faulty_record_among_regular_ones_is_named(line):
    assert refusal(f"{MANY}{line}\n{MANY}").extensions["line"] == 9001


def test_an_empty_line_among_regular_ones_is_counted():
    imported = read(f"{MANY}\n{MANY}")
    assert (imported.report.used, skipped(imported)) == (18_000, {"empty": (1, [9001])})
