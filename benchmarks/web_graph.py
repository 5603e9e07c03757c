"""A web-like graph of any size in Common Crawl's layout, written shard by shard.

Out-degrees have a heavy tail, and some nodes have no links. Of the links, 70% lead to a
host nearby in the list, 20% to a popular one and 10% anywhere.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numba
import numpy as np
import polars as pl
from isal import igzip

_ENDINGS = {"com": 50, "de": 10, "fr": 4, "jp": 4, "net": 8, "org": 12, "ru": 6, "uk": 6}
_HOSTS_OF_A_SITE = ["", ".blog", ".www"]
_SHARD_LINKS, _SHARD_NODES = 10_000_000, 2_000_000


def generate(folder, nodes, links, dangling):
    """`edges/` has `from⇥to` by source, and `vertices/` has `id⇥reversed host` by name."""
    degrees = _degrees(nodes, links, dangling)
    link_cuts = np.searchsorted(degrees.cumsum(), np.arange(0, links, _SHARD_LINKS))
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as threads:

        def write(name, cuts, rows):
            def shard(number, span):
                with igzip.open(folder / name / f"part-{number:05}.txt.gz", "wb", 1) as file:
                    for some in rows(*span).iter_slices(1 << 20):
                        file.write(some.write_csv(separator="\t", include_header=False).encode())

            (folder / name).mkdir(parents=True, exist_ok=True)
            list(threads.map(shard, range(len(cuts)), pairwise([*cuts, nodes])))

        write("edges", [0, *link_cuts[1:]], lambda *span: pl.DataFrame(_links(degrees, *span)))
        write("vertices", range(0, nodes, _SHARD_NODES), lambda *span: _hosts(nodes, *span))


def _degrees(nodes, links, dangling):
    rng = np.random.default_rng(0)
    shares = np.minimum(rng.pareto(1.7, nodes) + 0.1, nodes / 2000) * (rng.random(nodes) > dangling)
    return np.diff(np.round(shares.cumsum() * (links / shares.sum())), prepend=0).astype(np.int64)


@numba.njit(nogil=True)
def _links(degrees, first, last):
    np.random.seed(first)
    nodes, count = len(degrees), degrees[first:last].sum()
    sources, targets = np.empty(count, np.uint32), np.empty(count, np.uint32)
    is_taken, end = np.zeros(nodes, np.bool_), 0
    for source in range(first, last):
        start = end
        while end < start + degrees[source]:
            kind, draw = np.random.random(), np.random.random()
            if kind < 0.7:
                target = (source + int(2000.0**draw) * (1 if kind < 0.35 else -1)) % nodes
            elif kind < 0.9:  # Zipf's law, with the popular hosts spread over the list
                target = int(float(nodes) ** draw) * 2_654_435_761 % nodes
            else:
                target = int(nodes * draw)
            if not is_taken[target]:
                is_taken[target], targets[end] = True, target
                end += 1
        sources[start:end] = source
        targets[start:end].sort()
        is_taken[targets[start:end]] = False
    return sources, targets


def _hosts(nodes, first, last):
    """A site's name starts with its place under its ending, in letters, so the names ascend."""
    ids = np.arange(first, last)
    site, host = np.divmod(ids, len(_HOSTS_OF_A_SITE))
    starts = np.cumsum([0, *_ENDINGS.values()]) * (nodes // len(_HOSTS_OF_A_SITE) + 1) // 100
    ending = np.searchsorted(starts, site, "right") - 1
    place = (site - starts[ending]) * (26**6 // np.diff(starts)[ending])
    digits = [place // 26**power for power in range(5, -1, -1)]
    digits += [site * 2_654_435_761 >> shift for shift in range(0, 32, 4)]
    letters = (np.column_stack(digits) % 26 + ord("a")).astype(np.uint8)
    name = pl.Series(letters.view("S14").ravel()).cast(pl.String).str.head(pl.Series(6 + site % 9))
    endings, hosts = pl.Series(list(_ENDINGS)), pl.Series(_HOSTS_OF_A_SITE)
    return pl.DataFrame(
        [pl.Series("id", ids), endings.gather(ending) + "." + name + hosts.gather(host)]
    )
