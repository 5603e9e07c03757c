"""A generated Screaming Frog export, from the file to its PageRank, in a fresh process.

python -m benchmarks.crawl [ROWS...]
"""

import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from branchrank import engine
from branchrank.engine.kinds.pagerank import PageRankRequest
from branchrank.formats import InputFile, read_files

SIZES = (1_000_000, 5_000_000, 10_000_000)
ROWS_PER_PAGE = 50
PIECE_ROWS = 250_000
SITE = "https://www.shop.example.com"
LINK_PATH = "//body/div[@id='page']/main/div[2]/section[@class='product-grid']/ul/li[{}]/div/a"


def page_urls(count):
    number = pl.int_range(count)
    url = pl.format("{}/catalogue/department-{}/", pl.lit(SITE), number % 97)
    return pl.select(pl.format("{}an-article-with-a-long-name-{}.html", url, number)).to_series()


def site_links(rng, sources, pages):
    """Menus, neighbours and links to anywhere."""
    kind = rng.random(len(sources))
    menu, near = rng.integers(40, size=len(kind)), sources + rng.integers(-30, 31, len(kind))
    anywhere = rng.integers(pages, size=len(kind))
    return sources, np.select([kind < 0.3, kind < 0.8], [menu, near], anywhere) % pages


def export_rows(rng, urls, rows):
    sources, targets = site_links(rng, rows // ROWS_PER_PAGE, len(urls))
    frame = pl.DataFrame({"row": rows, "from": urls[sources], "to": urls[targets], "page": targets})
    slot, page = pl.col("row") % ROWS_PER_PAGE, pl.col("row") // ROWS_PER_PAGE
    rules = [  # the first rows of each page, as (condition, type, destination)
        (slot == 0, "HTML Canonical", pl.col("from")),
        (slot < 6, "Image", pl.format("{}/media/picture-{}.jpg", pl.lit(SITE), "page")),
        (slot == 6, "Hyperlink", pl.format("https://partner-{}.example.org/", page % 500)),
        (slot == 7, "Hyperlink", pl.col("to") + "#reviews"),
        (slot == 8, "Hyperlink", pl.col("from") + "?old"),
        (slot == 9, "HTTP Redirect", pl.col("to")),
    ]
    columns = {
        "Type": pl.coalesce(
            *(pl.when(c).then(pl.lit(t)) for c, t, _ in rules), pl.lit("Hyperlink")
        ),
        "Source": pl.when(slot == 9).then(pl.col("from") + "?old").otherwise("from"),
        "Destination": pl.coalesce(*(pl.when(c).then(to) for c, _, to in rules), "to"),
        "Size (Bytes)": 40_000 + pl.col("page") % 9999,
        "Alt Text": pl.lit(""),
        "Anchor": pl.format('The 24" article, number {}, in café-au-lait brown', "page"),
        "Status Code": pl.when(slot == 8).then(301).otherwise(200),
        "Status": pl.lit("OK"),
        "Follow": pl.col("row") % 41 > 0,
        "Target": pl.lit(""),
        "Rel": pl.lit(""),
        "Path Type": pl.lit("Root-Relative"),
        "Link Path": pl.format(LINK_PATH, slot),
        "Link Position": pl.when(slot < 25).then(pl.lit("Navigation")).otherwise(pl.lit("Content")),
        "Link Origin": pl.lit("HTML"),
    }
    return frame.select(**columns)


def write_export(path, count):
    rng, urls = np.random.default_rng(0), page_urls(-(-count // ROWS_PER_PAGE))
    with path.open("wb") as file:
        for start in range(0, count, PIECE_ROWS):
            rows = export_rows(rng, urls, np.arange(start, min(count, start + PIECE_ROWS)))
            first = start == 0
            rows.write_csv(file, include_bom=first, include_header=first, quote_style="always")


def rank(path):
    imported = read_files([InputFile(path, path.name)])
    solution = engine.solve(imported.graph, PageRankRequest())
    assert abs(solution.vectors[0].sum() - 1) < 1e-9
    return imported.graph.node_count, imported.graph.edge_count


def _with_peak(work, *arguments):
    answer = work(*arguments)
    # getrusage would report the parent's peak, which a child inherits.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(peak[1]), answer


def in_own_process(work, *arguments):
    """Seconds with start-up included, peak resident bytes, and the answer."""
    started = time.perf_counter()
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        peak, answer = process.submit(_with_peak, work, *arguments).result()
    return time.perf_counter() - started, peak, answer


def main():
    with TemporaryDirectory() as folder:
        path = Path(folder) / "all_inlinks.csv"
        write_export(path, 100_000)
        rank(path)  # compiles the kernels
        for rows in [int(size) for size in sys.argv[1:]] or SIZES:
            write_export(path, rows)
            seconds, peak, (pages, links) = in_own_process(rank, path)
            print(
                f"{rows:>11,} rows{path.stat().st_size / 1e9:6.2f} GB{pages:>9,} pages"
                f"{links:>11,} links{seconds:7.1f} s   peak{peak / 1e6:6.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
