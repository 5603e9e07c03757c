"""Every job kind, analysis, export and format through each interface, on a small and a large graph.

    python -m benchmarks.wide

Prints milliseconds, the best of a few runs. The graph is already read, except on the command
line, which starts Python and reads the file each time.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import polars as pl
import scipy.io
import scipy.sparse as sp

import branchrank
from benchmarks.crawl import write_export
from benchmarks.inputs import real
from benchmarks.timing import best_of
from branchrank_client import Client
from tests.installs import ROOT
from tests.needs import shared_path
from tests.servers import Server

SCRIPT = Path(sys.executable).with_name("branchrank")
# A kind's method in the library and the client, and its command.
KINDS = {
    "pagerank": ("pagerank", "rank"),
    "diffusion": ("diffuse", "diffuse"),
    "stationary": ("stationary", "stationary"),
    "forest": ("forest", "forest"),
    "simulation": ("simulate", "simulate"),
} | {kind: (kind, kind) for kind in ("hits", "katz", "harmonic", "hitting")}


def show(name, *works):
    times = (f"{1000 * best_of(work, 3, 1)[0]:9.1f}" if work else " " * 9 for work in works)
    print(f"  {name:<22}", *times, flush=True)


def command(*words):
    return lambda: subprocess.run([SCRIPT, *words], check=True, capture_output=True)


def interfaces(server, client, path, node, folder):
    graphs = (branchrank.read_graph(path), client.upload(path))
    stored = {"id": graphs[1].id}
    print(
        f"{path.name:<24}",
        *(f"{interface:>9}" for interface in ("library", "client", "HTTP", "command")),
    )
    show(
        "read",
        lambda: branchrank.read_graph(path),
        lambda: client.upload(path),
        lambda: server.upload(path),
    )
    for name, kind, fields in [
        ("pagerank", "pagerank", {}),
        ("pagerank, reverse", "pagerank", {"reverse": True}),
        ("heat kernel", "diffusion", {"time": 5}),
        ("fixed values", "diffusion", {"fixed": {node: 1}}),
        ("stationary", "stationary", {}),
        ("forest, 8 rows", "forest", {"start": [[node]] * 8, "alpha": 0.85}),
        ("simulation", "simulation", {}),
        ("hits", "hits", {}),
        ("katz", "katz", {}),
        ("harmonic, sampled", "harmonic", {"samples": 4096}),
        ("hitting", "hitting", {"targets": [node]}),
        ("continuous time", "diffusion", {"time": 0.01, "continuous": True}),
    ]:
        (options := folder / "options.json").write_text(json.dumps(fields))
        method, word = KINDS[kind]
        show(
            name,
            *(partial(getattr(graph, method), **fields) for graph in graphs),
            partial(server.job, stored, kind=kind, **fields),
            command(word, path, "--options", options),
        )

    rankings, job = [graph.pagerank() for graph in graphs], server.job(stored)["id"]

    def get(route):
        return lambda: server.http.get(f"/v1/jobs/{job}/{route}").raise_for_status()

    def post(route, **body):
        address = f"/v1/graphs/{stored['id']}/{route}"
        return lambda: server.http.post(address, json=body).raise_for_status()

    edit = {"add": [[node, "new"]]}
    queries = (partial(graph.query, [node]) for graph in graphs)
    show("query", *queries, post("query", seeds=[node]), command("query", path, "--seed", node))
    np.save(array := folder / "seeds.npy", seeds := np.arange(graphs[0].node_count) % 7.0)
    show(
        "query by array",
        *(partial(graph.query_array, seeds) for graph in graphs),
        lambda: server.http.post(
            f"/v1/graphs/{stored['id']}/query.npy",
            content=array.read_bytes(),
            headers={"Content-Type": "application/octet-stream"},
        ).raise_for_status(),
        command("query-array", path, "--seeds", array, "-o", folder / "near.npy"),
    )
    show("edit", *(partial(graph.edit, **edit) for graph in graphs), post("edits", **edit))
    show("top 100", *(partial(ranking.top, 100) for ranking in rankings), get("scores"))
    explanations = (partial(ranking.explain, node) for ranking in rankings)
    show(
        "explain",
        *explanations,
        get(f"explain?node={node}"),
        command("explain", path, "--node", node),
    )
    groups = (partial(ranking.groups, by="folder") for ranking in rankings)
    show("groups", *groups, get("groups?by=folder"), command("groups", path, "--by", "folder"))
    comparisons = (partial(ranking.compare, ranking) for ranking in rankings)
    show("compare", *comparisons, get(f"compare/{job}"), command("compare", path, path))
    for ending in ("csv", "parquet", "npy"):
        saves = (partial(ranking.save, folder / f"scores.{ending}") for ranking in rankings)
        output = command("rank", path, "-o", folder / f"scores.{ending}")
        show(f"save as {ending}", *saves, get(f"scores.{ending}"), output)


def audits(server, client, rows, folder):
    write_export(path := folder / f"all_inlinks-{rows}.csv", rows)
    rankings = [read(path).pagerank() for read in (branchrank.read_graph, client.upload)]
    job, page = server.job(server.upload(path))["id"], rankings[0].top(20)[-1].node
    print(path.name)
    show(
        "read",
        *(partial(read, path) for read in (branchrank.read_graph, client.upload, server.upload)),
    )

    def ask(route, method="GET", **body):
        address = f"/v1/jobs/{job}/{route}"
        return lambda: server.http.request(method, address, json=body or None).raise_for_status()

    show("findings", *(one.findings for one in rankings), ask("findings"), command("audit", path))
    show("losses", *(one.losses for one in rankings), ask("losses"), command("losses", path))
    show(
        "suggestions",
        *(partial(one.suggest, [page]) for one in rankings),
        ask("suggestions", "POST", lift=[page]),
        command("suggest", path, "--lift", page),
    )
    book = folder / "audit.xlsx"
    saves = (partial(one.save, book) for one in rankings)
    show("workbook", *saves, ask("audit.xlsx"), command("audit", path, "-o", book))


def formats(server, folder):
    sources, targets, _ = real("cit-HepTh")
    table = pl.DataFrame({"source": sources, "target": targets})
    network = nx.DiGraph(table.iter_rows())
    matrix = sp.csr_array(nx.to_scipy_sparse_array(network))
    print(f"{len(table):,} links as".ljust(24), f"{'library':>9}", f"{'HTTP':>9}", f"{'peer':>9}")
    for ending, write, peer in [
        ("csv", table.write_csv, pl.read_csv),
        ("parquet", table.write_parquet, pl.read_parquet),
        ("jsonl", table.write_ndjson, pl.read_ndjson),
        ("xlsx", table.write_excel, None),
        ("mtx", lambda path: scipy.io.mmwrite(path, matrix), scipy.io.mmread),
        ("npz", lambda path: sp.save_npz(path, matrix), sp.load_npz),
        ("graphml", partial(nx.write_graphml, network), nx.read_graphml),
        ("gexf", partial(nx.write_gexf, network), nx.read_gexf),
        ("gml", partial(nx.write_gml, network), nx.read_gml),
        ("net", partial(nx.write_pajek, network), nx.read_pajek),
    ]:
        write(path := folder / f"links.{ending}")
        readers = (branchrank.read_graph, server.upload, peer)
        show(ending, *(reader and partial(reader, path) for reader in readers))


def main():
    with TemporaryDirectory() as scratch, Server(Path(scratch, "data"), workers=2) as server:
        with Client(server.url, trust_env=False) as client:
            interfaces(server, client, ROOT / "examples/links.csv", "/blog", Path(scratch))
            interfaces(server, client, shared_path("graphs/cnr-2000.tsv.gz"), "1000", Path(scratch))
            for rows in (2000, 1_000_000):
                audits(server, client, rows, Path(scratch))
        formats(server, Path(scratch))


if __name__ == "__main__":
    main()
