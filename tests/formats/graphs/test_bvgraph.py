"""BVGraph files from an encoder that makes random choices, whole and damaged."""

import gzip
from itertools import groupby

import numpy as np
import pytest

from branchrank.errors import InvalidInput
from tests.formats.reading import links, read, refusal, unweighted
from tests.needs import shared_path


def unary(number):
    return "0" * number + "1"


def gamma(number):
    digits = f"{number + 1:b}"
    return "0" * (len(digits) - 1) + digits


def zeta(number, k):
    level = ((number + 1).bit_length() - 1) // k
    lowest, width = 1 << level * k, level * k + k
    if number + 1 < 2 * lowest:
        return unary(level) + f"{number + 1 - lowest:0{width}b}"[1:]
    return unary(level) + f"{number + 1:0{width}b}"


def natural(number):
    return 2 * number if number >= 0 else -2 * number - 1


def record(node, rows, back, window, shortest, k):
    row, bits = rows[node], gamma(len(rows[node]))
    if row and window:
        bits += unary(back)
    if row and back:
        earlier = rows[node - back]
        blocks = [len([*run]) for _, run in groupby([True, *(t in row for t in earlier)])]
        bits += gamma(len(blocks) - 1) + "".join(gamma(block - 1) for block in blocks[:-1])
        row = [target for target in row if target not in earlier]
    if row and shortest:
        runs = [[t for _, t in run] for _, run in groupby(enumerate(row), lambda p: p[1] - p[0])]
        runs, end = [run for run in runs if len(run) >= shortest], None
        bits += gamma(len(runs))
        for run in runs:
            bits += gamma(natural(run[0] - node) if end is None else run[0] - end - 2)
            bits, end = bits + gamma(len(run) - shortest), run[-1]
            row = [target for target in row if target not in run]
    for at, target in enumerate(row):
        bits += zeta(target - row[at - 1] - 1 if at else natural(target - node), k)
    return bits


def encoded(rows, rng, window=7, shortest=4, k=3, more=""):
    backs = [int(rng.integers(min(window, node) + 1)) for node in range(len(rows))]
    bits = "".join(record(node, rows, back, window, shortest, k) for node, back in enumerate(backs))
    return {
        "web.graph": np.packbits([*map(int, bits)]).tobytes(),
        "web.properties": f"#BVGraph properties\nnodes={len(rows)}\narcs={sum(map(len, rows))}\n"
        f"windowsize={window}\nminintervallength={shortest}\nzetak={k}\n{more}",
    }


def random_rows(rng):
    count = int(rng.integers(1, 120))
    shares = rng.choice([0, 0.05, 0.5, 0.95], count)
    return [np.flatnonzero(rng.random(count) < share).tolist() for share in shares]


@pytest.mark.parametrize("seed", range(40))
def test_any_parameters_round_trip(seed):
    rng = np.random.default_rng(seed)
    rows = random_rows(rng)
    window, shortest, k = rng.choice([0, 1, 7, 100]), rng.choice([0, 1, 2, 4]), rng.integers(1, 9)
    files = encoded(rows, rng, int(window), int(shortest), int(k))
    imported = read(files, buffer_bytes=seed % 2 * 100 or None)
    assert imported.graph.node_count == len(rows)
    assert links(imported) == {(str(s), str(t)): 1 for s, row in enumerate(rows) for t in row}


def test_damage_is_refused_or_gives_a_sound_graph():
    rng, refused = np.random.default_rng(0), 0
    for _ in range(20):
        files = encoded([[0], *random_rows(rng)], rng)
        stream = files["web.graph"]
        cut = refusal(files | {"web.graph": stream[: rng.integers(len(stream))]})
        assert cut.code == "unreadable_file"
        for _ in range(20):
            damaged = bytearray(stream)
            damaged[rng.integers(len(stream))] ^= rng.integers(1, 256)
            try:
                graph = read(files | {"web.graph": bytes(damaged)}).graph
            except InvalidInput:
                refused += 1
                continue
            keys = graph.links.sources().astype(np.int64) << 32 | graph.targets
            assert (np.diff(keys) > 0).all()
            assert graph.targets.max() < graph.node_count
    assert refused > 300


TRIANGLE = [[1], [2], [0, 1]]


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        (
            "web.urls.gz",
            gzip.compress(b"http://c.it/\nhttp://a.it/x,y\nhttp://b.it/\n", mtime=0),
            None,
        ),
        ("web-vertices.txt", "0\tcom.c\n1\tcom.d\n2\torg.a\n", ["c.com", "d.com", "a.org"]),
    ],
)
def test_names_come_from_a_list(name, text, names):
    a, b, c = names or gzip.decompress(text).decode().split()
    files = encoded(TRIANGLE, np.random.default_rng(0)) | {name: text, "web.offsets": b"\x01"}
    assert links(read(files)) == unweighted(f"{a} {b}", f"{b} {c}", f"{c} {a}", f"{c} {b}")


@pytest.mark.parametrize("line", ["compressionflags=RESIDUALS_NIBBLE", "endianness=little"])
def test_other_codes_are_refused_by_name(line):
    files = encoded(TRIANGLE, np.random.default_rng(0), more=line)
    assert line.partition("=")[2] in str(refusal(files))


def test_each_file_needs_the_other():
    for name, content in encoded([[0]] * 200 + [[]] * 100, np.random.default_rng(0)).items():
        assert refusal(content, name).code == "missing_file"


def test_a_real_graph_has_the_links_of_its_edge_list():
    files = {
        f"cnr.{end}": shared_path(f"formats/cnr-2000.{end}").read_bytes()
        for end in ("graph", "properties")
    }
    graph, listed = (
        read(files).graph,
        read(shared_path("graphs/cnr-2000.tsv.gz").read_bytes()).graph,
    )
    assert np.array_equal(graph.offsets, listed.offsets)
    assert np.array_equal(graph.targets, listed.targets)
