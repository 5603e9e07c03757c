"""From a file to a Graph, beside what polars needs just to read and encode it.

python -m benchmarks.reading [ROWS...]
"""

import gzip
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks.crawl import in_own_process, page_urls, site_links
from benchmarks.timing import best_of
from branchrank.formats import InputFile, read_files
from tests.needs import SHARED_DATA

SIZES = (1_000_000, 10_000_000)


def read(path):
    return read_files([InputFile(path, path.name)]).graph


def polars_read_and_encode(path):
    """Both columns as codes from one dictionary, with no check, order or matrix."""
    frame = pl.read_csv(path, separator="\t", has_header=False)
    labels = pl.concat(frame.get_columns()[:2])
    if labels.dtype == pl.String:
        return labels.cast(pl.Categorical(pl.Categories.random())).to_physical().to_numpy()
    ids = labels.to_numpy()
    present = np.zeros(ids.max() + 1, dtype=bool)
    present[ids] = True
    return (np.cumsum(present, dtype=np.uint32) - 1)[ids]


def write(path, *columns):
    frame = pl.DataFrame({str(index): column for index, column in enumerate(columns)})
    frame.write_csv(path, separator="\t", include_header=False)
    return path


def generated(folder, rows):
    """Links in the order of a crawl, and in no order."""
    rng = np.random.default_rng(0)
    sources, targets = site_links(rng, np.arange(rows // 10).repeat(10), rows // 10)
    urls, order = page_urls(rows // 10), rng.permutation(rows)
    path = folder / "links.tsv"
    yield "integers", write(path, sources, targets)
    yield "integers, shuffled", write(path, sources[order], targets[order])
    yield "integers, weighted", write(path, sources, targets, rng.random(rows).round(4))
    yield "URLs", write(path, urls[sources], urls[targets])
    yield "URLs, shuffled", write(path, urls[sources[order]], urls[targets[order]])


def real(folder):
    for name in ("cnr-2000", "rust-docs"):
        if (packed := SHARED_DATA / "graphs" / f"{name}.tsv.gz").exists():
            yield f"{name}, gz", packed
            with gzip.open(packed) as source, (folder / "links.tsv").open("wb") as plain:
                shutil.copyfileobj(source, plain)
            yield name, folder / "links.tsv"


def compare(name, path):
    ours, graph = best_of(lambda: read(path))
    theirs, _ = best_of(lambda: polars_read_and_encode(path))
    _, peak, _ = in_own_process(count_links, path)
    print(
        f"{name:<28}{graph.edge_count:>12,} links{ours:8.3f} s   polars{theirs:7.3f} s"
        f"{ours / theirs:7.2f}×   peak{peak / 1e6:6.0f} MB",
        flush=True,
    )


def count_links(path):
    return read(path).edge_count


def main():
    with TemporaryDirectory() as name:
        for case, path in real(Path(name)):
            compare(case, path)
        for rows in [int(size) for size in sys.argv[1:]] or SIZES:
            for case, path in generated(Path(name), rows):
                compare(f"{rows / 1e6:g}M {case}", path)


if __name__ == "__main__":
    main()
