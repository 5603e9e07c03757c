from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.sparse.linalg import spsolve

from branchrank import engine
from branchrank.engine.kinds.stationary import StationaryRequest
from branchrank.engine.solvers.markov import balance, elimination
from branchrank.engine.solvers.markov.balance import Balance
from tests import oracles
from tests.graphs import (
    by_label,
    graph_of,
    graph_of_matrix,
    grid_walk,
    line_walk,
    random_chain,
    random_weights,
    web_like,
)
from tests.needs import shared_path


def solve(graph, **fields):
    return engine.solve(graph, StationaryRequest(**fields))


def by_sparse_solve(matrix):
    """SciPy's answer for an irreducible chain, good to about 1e-11 on those used here."""
    out = matrix.sum(axis=1)
    balance = (sp.diags_array(out) - matrix).T.tocsc()
    z = np.append(1, spsolve(balance[1:, 1:], -balance[1:, [0]].toarray().ravel()))
    return z * out / (z @ out)


def test_a_periodic_chain():
    solution = solve(graph_of("ab ba bc cb"))
    assert solution.vectors[0] == pytest.approx([0.25, 0.5, 0.25], abs=1e-15)
    assert (solution.summary.periods, solution.summary.unique) == ([2], True)
    assert solution.names == ["stationary"]


def test_a_plain_schedule_ends_early_on_a_periodic_chain_and_names_the_period():
    cycle = graph_of("sa ab bc ca")
    stuck = solve(cycle, start=["s"], schedule={"type": "constant"})
    assert "period 3" in stuck.summary.reason
    assert stuck.summary.iterations < 20
    assert stuck.summary.error_bound >= 4 / 3
    assert solve(cycle, start=["a", "b", "c"], schedule={"type": "constant"}).converged
    assert solve(cycle, start=["s"], schedule={"type": "alternating"}).converged


def test_a_reducible_chain():
    graph = graph_of([("s", "x", 0.25), ("s", "y", 0.75), "xx", "yz", "zy"])
    solution = solve(graph, start=["s"])
    summary, tables = solution.summary, solution.tables
    assert solution.vectors.tolist() == [[0, 0.25, 0.375, 0.375], [1, 0, 0, 0]]
    assert (summary.unique, summary.closed_classes, summary.transient_states) == (False, 2, 1)
    assert summary.expected_steps == 1
    assert tables["classes"].drop("error_bound").rows() == [(1, 1, 0.25), (2, 2, 0.75)]
    assert tables["class_states"].rows() == [(1, 1), (2, 0.5), (3, 0.5)]


def test_a_small_step_proves_nothing():
    graph = graph_of_matrix(np.array([[1 - 1e-12, 1e-12], [2e-12, 1 - 2e-12]]))
    assert solve(graph).vectors[0] == pytest.approx([2 / 3, 1 / 3], abs=1e-14)
    plain = solve(graph, schedule={"type": "constant"}, max_iterations=50)
    assert plain.trace[0].change == pytest.approx(1e-12, rel=1e-3)
    assert not plain.converged
    assert plain.summary.error_bound == pytest.approx(1 / 3, rel=1e-4)


@pytest.mark.parametrize("rising", [False, True])
def test_a_long_line_that_leaves_the_range_of_a_float(rising):
    line = line_walk(100_000, *([2 / 3, 1 / 3] if rising else [1 / 3, 2 / 3]))
    solution = solve(graph_of_matrix(line))
    vector = solution.vectors[0][::-1] if rising else solution.vectors[0]
    assert solution.converged
    assert vector[:1000] == pytest.approx(0.5 ** np.arange(1, 1001), rel=1e-12, abs=0)
    assert vector.min() >= 0


def test_a_drifting_chain_is_grounded_again_at_its_heavy_end():
    # Not reversible, and a shallow trap in the middle draws the first guess.
    matrix = (line_walk(20_000) + 0.05 * sp.eye_array(20_000, k=2)).tolil()
    matrix[10_000, 9_999] = matrix[10_000, 9_999] / 1000
    matrix[10_001, 10_000] = 1000
    solution = solve(graph_of_matrix(matrix))
    assert solution.converged
    assert solution.vectors[0][:200] == pytest.approx(
        by_sparse_solve(matrix.tocsr()[:200, :200]), abs=1e-11
    )


@pytest.fixture(params=["as chosen", "certified", "iterated"])
def method(request, monkeypatch):
    """Small chains are eliminated and need no certificate. The others force the large ones' way."""
    if request.param == "certified":
        monkeypatch.setattr(Balance, "_estimate_from_roundings", lambda *_: None)
    if request.param == "iterated":
        monkeypatch.setattr(elimination, "MOST_FLOPS", -1)
    return request.param


@pytest.mark.parametrize("seed", range(80))
def test_bounds_are_never_below_the_exact_errors(seed, method):
    rng = np.random.default_rng(seed)
    count, orders = rng.integers(1, 10), [0, 3, 12, 40, 500][seed % 5]
    weights = random_weights(rng, count, orders)
    if seed % 7 == 0:
        weights = (weights + weights.T) * rng.uniform(0.5, 1, (count, 1))
    start = rng.random(count) * (rng.random(count) < 0.5) + np.eye(count)[0]
    limit, visits = oracles.exact_long_run(
        oracles.exact_transitions(weights), oracles.fractions_of(start)
    )
    for fields in (
        {"max_iterations": 300},
        {"tolerance": 1e-13, "max_iterations": 300},
        {"max_iterations": 3},
        {"schedule": {"type": "alternating"}, "max_iterations": 20},
    ):
        solution = solve(graph_of_matrix(weights), start=by_label(start), **fields)
        summary = solution.summary
        assert np.isfinite(solution.vectors).all()
        assert solution.vectors[0].sum() == pytest.approx(1)
        assert summary.iterations <= fields["max_iterations"]
        if summary.error_bound is not None:
            assert oracles.exact_distance(solution.vectors[0], limit) <= summary.error_bound
        if summary.expected_steps_error_bound is not None:
            error = oracles.exact_distance(solution.vectors[1], visits)
            assert error <= summary.expected_steps_error_bound
        if solution.converged:
            assert summary.error_bound <= fields.get("tolerance", 1e-9)
        elif fields == {"max_iterations": 300}:
            assert orders > {"as chosen": 40, "certified": 12, "iterated": 3}[method], summary


@pytest.mark.parametrize("seed", range(30))
def test_periods_are_the_gcd_of_the_return_times(seed):
    rng = np.random.default_rng(seed)
    phases = np.arange(12) % rng.integers(1, 7)
    links = ((phases[:, None] + 1) % (phases.max() + 1) == phases) & (rng.random((12, 12)) < 0.5)
    tables = solve(graph_of_matrix(links)).tables
    links |= np.diag(~links.any(axis=1))
    firsts = tables["class_states"]["node"][tables["classes"]["size"].cum_sum() - 1]
    returns = np.array([np.linalg.matrix_power(links, k).diagonal() * k for k in range(1, 40)])
    assert list(tables["classes"]["period"]) == list(np.gcd.reduce(returns)[firsts])


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: grid_walk(rng, 120),
        lambda rng: grid_walk(rng, 120, symmetric=True),
        lambda rng: random_chain(rng, 2000),
        lambda rng: random_chain(rng, 3000, degree=2),
        lambda rng: sp.csr_array(rng.random((700, 700))),
    ],
)
def test_larger_chains_agree_with_a_sparse_solve(make):
    matrix = make(np.random.default_rng(0))
    solution = solve(graph_of_matrix(matrix), tolerance=1e-12)
    assert solution.converged
    assert np.abs(solution.vectors[0] - by_sparse_solve(matrix)).sum() < 1e-10


def test_a_reversible_chain_takes_no_solve():
    matrix = grid_walk(np.random.default_rng(0), 100, symmetric=True)
    out = matrix.sum(axis=1)
    solution = solve(graph_of_matrix(sp.diags_array(1 / out) @ matrix))
    assert solution.summary.iterations == 1
    assert np.abs(solution.vectors[0] - out / out.sum()).sum() <= solution.summary.error_bound


def test_large_nearly_separate_parts_get_their_exact_shares():
    # One link each way carries equal flow, which fixes the ratio of the two parts.
    rng = np.random.default_rng(0)
    parts = [grid_walk(rng, 70), random_chain(rng, 900)]
    matrix = sp.block_diag(parts, format="lil")
    matrix[0, 4900], matrix[4900, 0] = 1e-13, 3e-13
    shares = [by_sparse_solve(part) for part in parts]
    flows = [1e-13 * shares[0][0] / parts[0][[0]].sum(), 3e-13 * shares[1][0] / parts[1][[0]].sum()]
    expected = np.concatenate([shares[0] * flows[1], shares[1] * flows[0]]) / sum(flows)
    solution = solve(graph_of_matrix(matrix))
    assert solution.converged
    assert np.abs(solution.vectors[0] - expected).sum() < 1e-9


def test_a_web_graph_with_many_classes_and_transient_states():
    matrix = web_like(np.random.default_rng(0), 6000)
    solution = solve(graph_of_matrix(matrix))
    out = matrix.sum(axis=1)
    lazy = (sp.diags_array(1 / np.maximum(out, 1)) @ matrix + sp.diags_array(1.0 + (out == 0))) / 2
    expected, steps = np.full(6000, 1 / 6000), 0
    transient = solution.vectors[1] > 0
    for _ in range(3000):
        steps += expected[transient].sum() / 2
        expected = expected @ lazy
    assert solution.converged
    assert np.abs(solution.vectors[0] - expected).sum() < 1e-9
    assert solution.summary.expected_steps == pytest.approx(steps, rel=1e-8)


def test_gamblers_ruin_lasts_as_long_as_the_formula_says():
    matrix = line_walk(50_001, 0.5, 0.5).tolil()
    matrix[0, 1] = matrix[-1, -2] = 0
    solution = solve(graph_of_matrix(matrix), start=[10_000])
    assert solution.converged
    error = abs(Fraction(solution.summary.expected_steps) - 10_000 * 40_000)
    assert error <= solution.summary.expected_steps_error_bound < 1
    assert solution.vectors[0][[0, -1]] == pytest.approx([0.8, 0.2], abs=1e-9)


def test_a_chain_that_cannot_be_proven_says_why(monkeypatch):
    monkeypatch.setattr(elimination, "MOST_FLOPS", 1000)
    monkeypatch.setattr(balance, "_PROBE", 5)
    solution = solve(graph_of_matrix(grid_walk(np.random.default_rng(0), 100)), max_iterations=20)
    assert solution.summary.error_bound is None
    assert "mixes slowly" in solution.summary.reason


def test_a_real_road_network():
    _, matrix = oracles.read_edge_file(shared_path("graphs/road-minnesota.tsv.gz"))
    solution = solve(graph_of_matrix(matrix))
    _, part = sp.csgraph.connected_components(matrix)
    degree = matrix.sum(axis=1)
    expected = degree * (np.bincount(part) / np.bincount(part, degree))[part] / len(part)
    assert solution.converged
    assert np.abs(solution.vectors[0] - expected).sum() < 1e-14


@pytest.mark.parametrize("coupling", [1e-12, 1e-20])
def test_nearly_separate_parts_that_each_mix_well(coupling):
    rng = np.random.default_rng(0)
    parts = [random_chain(rng, 300), random_chain(rng, 300)]
    matrix = sp.block_diag(parts, format="lil")
    matrix[0, 300], matrix[300, 0] = coupling, 2 * coupling
    z = [by_sparse_solve(part)[0] / part[[0]].sum() for part in parts]
    solution = solve(graph_of_matrix(matrix))
    assert solution.converged
    assert solution.vectors[0][:300].sum() == pytest.approx(2 * z[1] / (z[0] + 2 * z[1]), abs=1e-9)


def test_one_closed_class_is_proven_even_where_the_way_to_it_is_not():
    matrix = line_walk(900, 0.3, 0.7).tolil()
    matrix[-1, :] = 0
    solution = solve(graph_of_matrix(matrix))
    assert solution.vectors[0][-1] == 1
    assert solution.summary.error_bound < 1e-14
    assert solution.summary.expected_steps is None
    assert "expected visits" in solution.summary.reason


def test_a_vanishing_share_of_the_start_is_not_forgotten():
    graph = graph_of([("a", "a", 1e100), ("a", "b", 1e-300)])
    assert solve(graph, start={"a": 1e-30, "b": 1e300}).summary.expected_steps is None
