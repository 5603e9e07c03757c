import functools
import io
import itertools
import os
import pickle
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import branchrank
from branchrank.engine.kinds import KINDS
from branchrank.library.options import ReadingOptions
from tests import installs, samples
from tests.installs import ROOT

LINKS = ROOT / "examples/links.csv"
CHAIN = [("s", "x", 0.25), ("s", "y", 0.75), ("x", "x", 1), ("y", "z", 1), ("z", "y", 1)]


def close(expected):
    return pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("form", samples.FORMS)
def test_every_form_of_a_graph_ranks_alike(form):
    ranking = branchrank.pagerank(samples.FORMS[form]())
    assert ranking.graph.nodes() == list("01234")
    assert ranking.to_array() == close([samples.pagerank()[node] for node in range(5)])


def test_paths_shards_and_named_pipes(tmp_path):
    expected = branchrank.pagerank(LINKS).to_dict()
    header, *lines = LINKS.read_text().splitlines(keepends=True)
    shards = [tmp_path / "1.csv", tmp_path / "2.csv"]
    for start, shard in enumerate(shards):
        shard.write_text(header + "".join(lines[start::2]))
    assert branchrank.pagerank(shards).to_dict() == expected
    reader, writer = os.pipe()
    os.write(writer, LINKS.read_bytes())
    os.close(writer)
    assert branchrank.pagerank(f"/dev/fd/{reader}").to_dict() == expected
    os.close(reader)
    with pytest.raises(FileNotFoundError):
        branchrank.pagerank(tmp_path / "absent.csv")


def test_a_networkx_graph_keeps_its_own_nodes():
    grid, seeds = nx.grid_2d_graph(3, 2), {(0, 1): 2, (2, 0): 1}
    ranking = branchrank.pagerank(grid, personalization=seeds)
    expected = samples.pagerank(grid, personalization=seeds)
    assert ranking.to_dict() == close(expected)
    assert ranking.score((2, 0)) == close(expected[2, 0])


def test_labels_reach_every_output_as_they_are():
    ranking = branchrank.pagerank(list(itertools.pairwise(samples.ODD_LABELS)))
    best_first = samples.ODD_LABELS[::-1]
    assert [row.node for row in ranking.top()] == best_first
    assert list(ranking.to_pandas()["node"]) == list(ranking.to_polars()["node"]) == best_first
    assert list(ranking.to_pandas()["score"]) == [ranking.to_dict()[node] for node in best_first]


@pytest.mark.parametrize("model", KINDS.values())
def test_every_field_of_a_job_reaches_its_model(model):
    kind = model.function
    assert not ReadingOptions.__optional_keys__ & model.model_fields.keys()
    graph = branchrank.read_graph(CHAIN)
    for field in model.model_fields:
        for call in (getattr(graph, kind), functools.partial(getattr(branchrank, kind), CHAIN)):
            with pytest.raises(branchrank.InvalidInput, match=rf"\b{field}: (?!there is no such)"):
                call(**{field: object()})


def test_import_and_job_options_mix_in_one_call():
    flipped = branchrank.pagerank(LINKS, source="target", target="source", damping=0.5)
    assert flipped.to_dict() == close(
        branchrank.pagerank(LINKS, reverse=True, damping=0.5).to_dict()
    )


def test_an_unconverged_vector_is_given_only_on_request():
    with pytest.raises(branchrank.Unconverged, match="Raise max_iterations") as raised:
        branchrank.pagerank(LINKS, max_iterations=3)
    rough = branchrank.pagerank(LINKS, max_iterations=3, allow_unconverged=True)
    assert pickle.loads(pickle.dumps(raised.value)).ranking.to_dict() == rough.to_dict()
    distance = np.abs(rough.to_array() - branchrank.pagerank(LINKS).to_array()).sum()
    assert 1e-9 < distance <= rough.error_bound


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0.9}, "alpha: there is no such field."),
        ({"damping": 1.5}, "damping: should be less than 1."),
        ({"separator": "dash"}, "separator: should be 'comma'"),
        ({"personalization": {"a": -1}}, "personalization.a: should be greater than or equal to 0"),
        ({"personalization": pd.Series([3, 4])}, "Give series.to_dict() or series.to_list()"),
        ({"warm_start": 3}, "warm_start: should be a branchrank.Ranking."),
    ],
)
def test_bad_options_are_named_before_anything_is_read(options, message):
    with pytest.raises(branchrank.InvalidInput) as raised:
        branchrank.pagerank("absent.csv", **options)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_chains_and_diffusion():
    chain = branchrank.stationary(CHAIN, start=["s"])
    assert chain.to_array() == close([0, 0.25, 0.375, 0.375])
    assert chain.vector("expected_visits").score("s") == close(1)
    assert [(each.period, each.mass) for each in chain.classes().rows] == [(2, 0.75), (1, 0.25)]
    assert [state.node for state in chain.class_states(0).rows] == ["y", "z"]
    heat = branchrank.diffuse([("a", "b"), ("b", "a")], start={"a"}, time=1)
    assert heat.score("b") == close((1 - np.exp(-2)) / 2)


def test_batches_queries_and_explanations():
    graph = branchrank.read_graph(samples.EDGES)
    batch = graph.pagerank(batch=[{"name": f"{n}", "personalization": [n]} for n in np.arange(5)])
    for seed in range(5):
        expected = samples.pagerank(personalization={seed: 1})
        assert batch.vector(f"{seed}").score(2) == close(expected[2])
        near = graph.query([seed], tolerance=1e-10, top=1).items[0]
        assert near.score == close(max(expected.values()))
    why = batch.explain(2)
    assert sum(link.share for link in why.items) + why.immigrants == close(batch.score(2))
    assert batch.groups(by="host").rows[0].score == close(1)
    with pytest.raises(branchrank.NotFound, match="no vector 'x'"):
        batch.vector("x")
    with pytest.raises(branchrank.InvalidInput, match="count: should be a whole number"):
        batch.top(-1)


def test_what_if_with_a_warm_start(tmp_path):
    graph = branchrank.read_graph(samples.GRAPH)
    before, edited = graph.pagerank(), graph.edit(add=[(3, 4, 1)], remove=[(0, 1)])
    twin = samples.GRAPH.copy()
    twin.add_edge(3, 4)
    twin.remove_edge(0, 1)
    after = edited.pagerank(warm_start=before)
    assert after.to_dict() == close(samples.pagerank(twin))
    assert before.compare(after).risers[0].node == "4"
    after.save(tmp_path / "after.parquet")
    for start in (after, tmp_path / "after.parquet"):
        assert (
            edited.pagerank(warm_start=start, schedule={"type": "constant"}).result.iterations < 3
        )


def test_progress_and_the_trace_are_reported():
    fractions, seen = [], []
    ranking = branchrank.pagerank(LINKS, progress=fractions.append, observe=seen.append)
    assert fractions[-1] == 1
    assert seen == ranking.trace
    assert len(seen) == ranking.result.iterations


def test_nothing_loads_before_it_is_used_and_the_web_stack_never_does():
    script = f"""
import sys, branchrank
assert "numpy" not in sys.modules and "pagerank" in dir(branchrank)
from branchrank import *
pagerank({str(LINKS)!r}).top(3)
print(*sys.modules)
"""
    loaded = set(installs.run([sys.executable, "-c", script], ROOT).split())
    assert "branchrank.engine" in loaded
    assert not loaded & {"fastapi", "starlette", "uvicorn", "redis", "docket", "networkx", "pandas"}


@pytest.mark.parametrize("last", [("c", "d", 3), ("c", "d")])
def test_an_iterator_of_edits_loses_no_link(last):
    links = [("a", "c", 2), ("b", "c", 1), last]
    graph = branchrank.read_graph([("a", "b")]).edit(add=iter(links))
    afresh = nx.DiGraph([("a", "b")])
    afresh.add_weighted_edges_from((*link, 1)[:3] for link in links)
    assert graph.pagerank().to_dict() == pytest.approx(nx.pagerank(afresh, tol=1e-14, max_iter=999))


def test_tuples_and_numpy_integers_name_nodes():
    grid, corner = nx.grid_2d_graph(2, 3), (0, 0)
    graph = branchrank.read_graph(grid).edit(remove=[(corner, (0, 1))])
    grid.remove_edge(corner, (0, 1))
    exact = nx.pagerank(grid, personalization={corner: 1}, tol=1e-14, max_iter=999)
    assert graph.pagerank(personalization=[corner]).to_dict() == pytest.approx(exact)
    assert graph.query([corner]).items[0].score == pytest.approx(max(exact.values()), abs=1e-4)
    pair = branchrank.read_graph([(0, 1)]).edit(add=[(np.int64(1), np.int64(2)), (2, 2**70)])
    assert pair.nodes() == ["0", "1", "2", str(2**70)]


def test_text_in_memory_is_a_file_and_faults_name_what_the_caller_gave(tmp_path):
    ranking = branchrank.pagerank(io.StringIO("é,b\nb,é\n"))
    assert ranking.to_dict() == pytest.approx({"é": 0.5, "b": 0.5})
    with pytest.raises(branchrank.InvalidInput, match="after: should be"):
        ranking.compare(ranking.graph)
    with pytest.raises(FileNotFoundError, match=r"absent/scores\.csv'"):
        ranking.save(tmp_path / "absent/scores.csv")


def test_labels_that_csv_guards_still_start_a_job(tmp_path):
    graph = branchrank.read_graph([("@a", "@b"), ("@b", "@c"), ("@c", "@a"), ("@a", "@c")])
    graph.pagerank().save(tmp_path / "scores.csv")
    again = graph.pagerank(warm_start=tmp_path / "scores.csv", schedule={"type": "constant"})
    assert again.result.iterations < 3


def test_a_transition_matrix_as_nested_lists():
    ranking = branchrank.stationary([[0.9, 0.1], [0.5, 0.5]])
    assert ranking.to_array() == pytest.approx([5 / 6, 1 / 6])
