"""Suggestions against a dense solve for every candidate."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp

import branchrank
from branchrank.errors import Conflict, InvalidInput
from tests import oracles
from tests.graphs import by_label, graph_of_matrix, random_weights, web_like, with_menus


def total(weights, lost, restart, damping, goal):
    out = weights.sum(axis=1) + lost
    follow = weights / np.where(out > 0, out, 1)[:, np.newaxis]
    visits = np.linalg.solve(np.eye(len(out)) - damping * follow.T, restart)
    return goal @ visits / visits.sum()


def brute_force(weights, action, *rest):
    is_candidate = weights > 0
    if action == "add":
        is_candidate = ~is_candidate & (rest[-1] > 0) & ~np.eye(len(weights), dtype=bool)
    afters = {}
    for source, target in np.argwhere(is_candidate):
        changed = weights.copy()
        changed[source, target] = action == "add"
        afters[str(source), str(target)] = total(changed, *rest)
    return afters


def random_case(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(3, 16))
    weights = random_weights(rng, count, orders=seed % 3 * 2)
    weights[rng.random(count) < 0.2] = 0
    weights[0, 1] = 1
    lost = rng.integers(3, size=count) * (rng.random(count) < 0.4) * float(seed % 2)
    restart = rng.random(count) * (rng.random(count) < 0.6) if seed % 4 > 1 else np.ones(count)
    restart[0] = 1
    goal = np.zeros(count)
    goal[rng.integers(count, size=rng.choice([1, 2, 30]))] = 1
    goal *= rng.uniform(0.5, 3, count)
    damping = float(rng.choice([0.3, 0.85, 0.97]))
    core = replace(graph_of_matrix(weights), lost={"outbound": lost} if lost.any() else {})
    graph = branchrank.Graph(core, None)
    options = {"damping": damping, "personalization": by_label(restart)}
    return graph, options, weights, (lost, restart, damping, goal)


@pytest.mark.parametrize("action", ["add", "remove"])
@pytest.mark.parametrize("seed", range(40))
def test_the_best_links_are_those_of_brute_force(seed, action):
    graph, options, weights, rest = random_case(seed)
    found = graph.pagerank(**options).suggest(by_label(rest[-1]), action=action, related=0, top=5)
    afters, before = brute_force(weights, action, *rest), total(weights, *rest)
    best = sorted(afters, key=afters.get, reverse=True)
    assert found.before == pytest.approx(before, abs=1e-8)
    assert len(found.items) >= min(5, sum(after > before + 1e-7 for after in afters.values()))
    for row, right in zip(found.items, best, strict=False):
        after = afters[row.source, row.target]
        assert abs(row.after - after) <= row.error_bound < 1e-6
        assert abs(row.gain - (after - before)) <= row.error_bound
        assert after == pytest.approx(afters[right], abs=1e-6)
        assert not row.certain or (row.source, row.target) == right


@pytest.mark.parametrize("action", ["add", "remove"])
@pytest.mark.parametrize("seed", range(12))
def test_a_plan_applied_as_edits_gives_each_after(seed, action):
    graph, options, weights, rest = random_case(seed)
    lift = by_label(rest[-1])
    plan = graph.pagerank(**options).suggest(lift, action=action, related=0, top=3, together=True)
    for row in plan.items:
        assert row.after == pytest.approx(max(brute_force(weights, action, *rest).values()))
        weights[int(row.source), int(row.target)] = action == "add"
        graph = graph.edit(**{action: [(row.source, row.target)]})
        ranking = graph.pagerank(**options, tolerance=1e-11)
        after = sum(weight * ranking.score(node) for node, weight in lift.items())
        assert abs(after - row.after) <= row.error_bound + 3 * ranking.error_bound


def test_bounds_hold_on_a_graph_with_relays_and_threads():
    matrix = with_menus(web_like(np.random.default_rng(1), 30_000))
    ranking = branchrank.Graph(graph_of_matrix(matrix), None).pagerank()
    rows = ranking.suggest(["12345"], related=0, top=3).items
    assert [row.certain for row in rows] == [True] * 3
    for row in rows:
        link = sp.csr_array(([1.0], ([int(row.source)], [12345])), shape=matrix.shape)
        assert abs(oracles.power_pagerank(matrix + link)[12345] - row.after) <= row.error_bound


def test_sources_can_be_chosen():
    ranking = branchrank.pagerank("examples/links.csv")
    best = ranking.suggest(["/blog/new-kettle"]).items[0]
    assert (best.source, round(best.after, 6), best.certain) == ("/products/teapot", 0.113179, True)
    rows = ranking.suggest(["/blog/new-kettle"], source_prefix="/products/").items
    assert [row.source for row in rows] == ["/products/teapot", "/products/kettle"]
    assert [row.source for row in ranking.suggest(["/blog/new-kettle"], sources=["/"]).items] == [
        "/"
    ]
    with pytest.raises(InvalidInput, match="/nowhere"):
        ranking.suggest(["/nowhere"])


@pytest.mark.parametrize(
    "job",
    [
        lambda links: branchrank.pagerank(links, reverse=True),
        lambda links: branchrank.pagerank(links, directed=False),
        lambda links: branchrank.pagerank(links, dangling=["a"]),
        branchrank.stationary,
    ],
)
def test_a_job_that_cannot_be_served_says_so(job):
    with pytest.raises(Conflict) as caught:
        job([("a", "b"), ("b", "c")]).suggest(["a"])
    assert caught.value.code == "not_applicable"
