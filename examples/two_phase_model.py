"""Redo the five examples of the Galton–Watson forest paper through the API, and draw how each
schedule converges, on the paper's 3 × 3 chain and on a graph of your own.

    python examples/two_phase_model.py GRAPH_FILE [--url URL] [--output FOLDER]

Needs a running server, httpx and matplotlib. docs/model.md explains what it shows.
"""

import argparse
import io
import os
from fractions import Fraction
from pathlib import Path

import httpx
import numpy as np
from matplotlib.figure import Figure

P = [[0, 2 / 3, 1 / 3], [2 / 5, 0, 3 / 5], [1 / 5, 4 / 5, 0]]
Y = [{"1": 2 / 5, "2": 3 / 5}, {"0": 1 / 4, "2": 3 / 4}, {"0": 2 / 5, "1": 3 / 5}]
J = [{"1": 9 / 10, "2": 1 / 10}, {"0": 4 / 5, "2": 1 / 5}, {"0": 3 / 5, "1": 2 / 5}]
COLOURS = {
    "constant": "#555555",
    "generation": "#0072b2",
    "both": "#d55e00",
    "branching": "#e69f00",
    "immigration": "#cc79a7",
    "adaptive": "#009e73",
}


class Service:
    def __init__(self, url):
        key = os.environ.get("BRANCHRANK_API_KEY")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=f"{url}/v1", headers=headers, timeout=310)

    def create(self, path, **content):
        answer = self.http.post(path, params={"wait": 300}, **content).json()
        if answer["status"] not in ("ready", "succeeded", "unconverged"):
            raise SystemExit(f"{path}: {answer.get('error') or answer}")
        return answer

    def run(self, graph, kind="forest", **request):
        """The job's result, with its `rows` and the `changes` of its trace."""
        job = self.create("/jobs", json={"graph_id": graph["id"], "kind": kind, **request})
        rows = self.http.get(f"/jobs/{job['id']}/scores.npy").content
        trace = self.http.get(f"/jobs/{job['id']}/trace", params={"limit": 10_000}).json()
        changes = [row["change"] for row in trace["items"]]
        return {**job["result"], "rows": np.load(io.BytesIO(rows)), "changes": changes}


def schedules(rates, others):
    """Every schedule by name: `rates` has λ for each way to alternate, and `others` is J."""
    yield "constant", {"type": "constant"}
    for vary, rate in rates.items():
        varied = {"immigration": others} if vary in ("immigration", "both") else {}
        yield vary, {"type": "alternating", "vary": vary, "rate": rate, **varied}
    yield "adaptive", {"type": "adaptive"}


def as_fractions(rows):
    return "; ".join(
        " ".join(str(Fraction(value).limit_denominator(2000)) for value in row) for row in rows
    )


def compare(service, graph, axes, title, named_schedules, **request):
    print(f"\n{title}")
    for name, schedule in named_schedules:
        result = service.run(graph, schedule=schedule, **request)
        label = f"vary: {name}, λ = {schedule['rate']:.2g}" if "rate" in schedule else name
        line = (
            f"  {label:<28}{result['iterations']:>4} iterations, bound {result['error_bound']:.1e}"
        )
        if result["stable_states"] == 2:
            line += f", two states up to {result['distance_from_pagerank']:.3f} from PageRank"
        if graph["nodes"] == 3:
            first = result["rows"][: result["stable_states"]]
            line += f"\n      first row {' and '.join(str(row.round(8)) for row in first)}"
        print(line)
        changes = np.maximum(result["changes"], 1e-12)
        style = {"linestyle": "--" if result["stable_states"] == 2 else "-", "color": COLOURS[name]}
        axes.semilogy(range(1, len(changes) + 1), changes, label=label, **style)
        axes.plot(len(changes), changes[-1], "o", color=COLOURS[name], clip_on=False)
    axes.set(title=title, xlabel="iteration", ylabel="change in one generation", ylim=(1e-12, 2))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)


def small_chain(service, output):
    chain = service.create("/graphs", json={"matrix": P})
    print("Example 1: P  =", as_fractions(service.run(chain, steps=0)["rows"]))
    print("Example 2: P² =", as_fractions(service.run(chain, steps=1)["rows"]))
    print("           P³ =", as_fractions(service.run(chain, steps=2)["rows"]))
    print("Example 3: π  =", as_fractions(service.run(chain, "stationary")["rows"]))
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    left, right = figure.subplots(1, 2)
    diffusions = list(schedules({"generation": 1 / 3}, None))
    compare(service, chain, left, "Example 4: diffusion, α = 1", diffusions)
    rates = {"generation": 3 / 5, "both": 3 / 5, "branching": 2 / 5, "immigration": 2 / 5}
    title = "Example 5: PageRank, α = 0.9"
    compare(service, chain, right, title, schedules(rates, J), alpha=0.9, immigration=Y)
    figure.savefig(output / "schedules-3x3.png", dpi=110)


def real_graph(service, path, output):
    with path.open("rb") as file:
        graph = service.create("/graphs/import", files={"file": file})
    # One row is enough. It starts on the first nodes, and J sends immigrants there too.
    some = {"limit": min(1000, graph["nodes"] // 3 + 1)}
    first = service.http.get(f"/graphs/{graph['id']}/nodes", params=some).json()["items"]
    figure = Figure(figsize=(8, 5), layout="constrained")
    rates = dict.fromkeys(("generation", "both", "branching", "immigration"), 0.4)
    title = f"{path.name.split('.')[0]}: {graph['edges']:,} links, α = 0.85"
    request = {"alpha": 0.85, "start": [first], "tolerance": 1e-10}
    compare(service, graph, figure.subplots(), title, schedules(rates, [first]), **request)
    figure.savefig(output / "schedules-graph.png", dpi=110)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.split("\n\n")[0])
    parser.add_argument("graph", type=Path, help="a file that Branchrank can import")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--output", type=Path, default=Path(), help="where the pictures go")
    options = parser.parse_args()
    server = Service(options.url)
    small_chain(server, options.output)
    real_graph(server, options.graph, options.output)
