"""HITS, Katz and harmonic centrality against dense algebra, fractions and igraph."""

from fractions import Fraction

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.csgraph import shortest_path

import branchrank
from branchrank.engine.model.driver import drive
from branchrank.engine.solvers.perron import spectral_radius
from branchrank.errors import InvalidInput
from tests import oracles
from tests.graphs import by_label, graph_of_matrix, grid_walk, random_weights, web_like, with_menus


def graph(matrix):
    return branchrank.Graph(graph_of_matrix(matrix), None)


def small(seed):
    """Plain, acyclic, or two equal halves, which repeat every eigenvalue."""
    rng = np.random.default_rng(seed)
    weights = random_weights(rng, int(rng.integers(2, 9)), orders=seed % 2 * 3)
    weights[0, 1] = 1
    return rng, [weights, np.triu(weights, 1), np.kron(np.eye(2), weights)][seed % 3]


@pytest.fixture(scope="module")
def web():
    return with_menus(web_like(np.random.default_rng(0), 20_000))


@pytest.mark.parametrize("seed", range(45))
def test_hits_is_the_limit_from_equal_hubs(seed):
    _, weights = small(seed)
    values, vectors = np.linalg.eigh(weights.T @ weights)
    leading = vectors[:, values > values[-1] * (1 - 1e-12)]
    authorities = leading @ (leading.T @ weights.sum(axis=0))
    ranking = graph(weights).hits()
    for name, exact in (("authority", authorities), ("hub", weights @ authorities)):
        assert ranking.vector(name).to_array() == pytest.approx(exact / exact.sum(), abs=1e-8)
    assert (ranking.error_bound, ranking.top(1)[0].certain) == (None, False)
    assert ranking.result.residual <= 1e-9


def test_hits_on_a_web(web):
    exact = np.abs(sp.linalg.svds(web, 1, rng=0)[2][0])
    assert np.abs(graph(web).hits().to_array() - exact / exact.sum()).sum() < 1e-8


@pytest.mark.parametrize("seed", range(60))
def test_katz_is_within_its_bound(seed):
    rng, weights = small(seed)
    radius = np.abs(np.linalg.eigvals(weights)).max() * (seed % 3 != 1)
    start, reverse = (
        rng.integers(2, size=len(weights)) | np.eye(len(weights), dtype=int)[0],
        seed % 5 == 0,
    )
    given = [None, 0.97 / (radius or 9), 0.01 / (radius or 1), 0][seed % 4]
    ranking = graph(weights).katz(
        attenuation=given, personalization=by_label(start), reverse=reverse
    )
    attenuation = ranking.result.attenuation
    assert attenuation == pytest.approx(0.5 / (radius or weights.max()) if given is None else given)
    exact = np.vectorize(Fraction, otypes=[object])(weights if reverse else weights.T)
    totals = oracles.solve_exactly(
        np.eye(len(start), dtype=int) - Fraction(attenuation) * exact, start.tolist()
    )
    distance = oracles.exact_distance(ranking.to_array(), [x / sum(totals) for x in totals])
    assert distance <= ranking.error_bound <= 1e-9


def test_katz_on_a_web_and_past_its_limit(web):
    ranking, radius = graph(web).katz(), sp.linalg.eigs(web, 1, which="LR")[0][0].real
    assert ranking.result.attenuation == pytest.approx(0.5 / radius)
    exact = np.ones(web.shape[0])
    for _ in range(80):
        exact = 1 + ranking.result.attenuation * (exact @ web)
    assert np.abs(ranking.to_array() - exact / exact.sum()).sum() <= ranking.error_bound
    with pytest.raises(InvalidInput, match=f"below 1/ρ, which is about {1 / radius:.9g}"[:-3]):
        graph(web).katz(attenuation=1.001 / radius)


@pytest.mark.parametrize("seed", range(15))
def test_harmonic_sums_inverse_hops(seed):
    _, weights = small(seed)
    hops = shortest_path(weights > 0, unweighted=True)
    hops = hops if seed % 2 else hops.T
    exact = [sum(Fraction(1, int(d)) for d in row if 0 < d < np.inf) for row in hops]
    ranking = graph(weights).harmonic(reverse=bool(seed % 2))
    assert oracles.exact_distance(ranking.to_array(), exact) <= ranking.error_bound < 1e-12


def test_harmonic_is_exact_or_within_its_standard_errors():
    matrix = web_like(np.random.default_rng(1), 3000, degree=3)
    peer = igraph.Graph(3000, np.column_stack(matrix.nonzero()), directed=True)
    exact = np.array(peer.harmonic_centrality(mode="in", normalized=False))
    assert graph(matrix).harmonic().to_array() == pytest.approx(exact)
    sampled = graph(matrix).harmonic(samples=400, seed=3)
    errors = sampled.vector("standard_error").to_array()
    assert (np.abs(sampled.to_array() - exact) <= 4 * errors).all()
    assert np.median(errors[exact > 100] / exact[exact > 100]) < 0.1
    assert (sampled.error_bound, sampled.result.samples) == (None, 400)
    assert np.array_equal(
        sampled.to_array(), graph(matrix).harmonic(samples=400, seed=3).to_array()
    )


def test_katz_on_a_deep_acyclic_graph_and_far_past_its_limit():
    ranking = graph(np.triu(np.ones((100, 100)), 1)).katz()
    exact = [Fraction(3, 2) ** node for node in range(100)]
    assert (
        oracles.exact_distance(ranking.to_array(), [x / sum(exact) for x in exact])
        <= ranking.error_bound
    )
    with pytest.raises(InvalidInput, match=r"below 1/ρ, which is about 0\.25"):
        graph(np.ones((4, 4))).katz(attenuation=1e6)


@pytest.mark.parametrize(
    "network",
    [nx.path_graph(150), nx.ladder_graph(400), nx.watts_strogatz_graph(1000, 4, 0.01, 1)],
    ids=["path", "ladder", "ring"],
)
def test_hits_converges_where_the_gap_is_tiny(network):
    matrix = nx.to_numpy_array(network)
    values, vectors = np.linalg.eigh(matrix @ matrix)
    leading = vectors[:, values > values[-1] * (1 - 1e-10)]
    exact = leading @ (matrix.sum(axis=0) @ leading)
    assert np.abs(branchrank.hits(network).to_array() - exact / exact.sum()).sum() < 1e-6


@pytest.mark.parametrize(("few", "many"), [(200, 2000), (100, 2000), (1, 300_000)])
def test_hits_keeps_both_sides_of_a_complete_bipartite_graph(few, many):
    block = sp.csr_array(np.ones((few, many)))
    scores = branchrank.hits(sp.block_array([[None, block], [block.T, None]])).to_array()
    assert scores[:few].sum() == pytest.approx(0.5, abs=1e-9)


def test_katz_is_not_refused_on_an_estimate_that_is_too_high():
    matrix = sp.diags_array([1.0] * 3, offsets=[-1, 1, 2], shape=(600, 600))
    exact = np.ones(600)
    for _ in range(20_000):
        exact = 1 + 0.35 * (exact @ matrix)
    ranking = branchrank.katz(matrix, attenuation=0.35, tolerance=1e-6)
    assert np.abs(ranking.to_array() - exact / exact.sum()).sum() <= ranking.error_bound


def test_a_hub_without_authority_does_not_limit_the_tolerance():
    path, spokes = (
        sp.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(300, 300)),
        np.arange(1, 10**5),
    )
    star = sp.csr_array((np.full(len(spokes), 1e-3), (spokes, 0 * spokes)), shape=(10**5, 10**5))
    assert branchrank.hits(sp.block_diag([path, star]), tolerance=1e-13).result.residual <= 1e-13


@pytest.mark.parametrize("seed", range(3))
def test_a_radius_is_confirmed_where_its_vector_fades_into_noise(seed):
    links = graph_of_matrix(grid_walk(np.random.default_rng(seed), 60)).links
    radius, _ = drive(spectral_radius(links), None)
    assert radius.is_confirmed()
    assert not radius._replace(value=1.01 * radius.value).is_confirmed()
