"""Branchrank as a NetworkX backend. NetworkX imports this at its start, so it imports nothing."""

FUNCTIONS = ("pagerank", "hits", "katz_centrality", "harmonic_centrality")


def describe() -> dict[str, object]:
    return {
        "backend_name": "branchrank",
        "project": "Branchrank",
        "package": "branchrank",
        "short_summary": "PageRank and its kin, compiled, with proven error bounds.",
        "functions": {name: {} for name in FUNCTIONS},
    }
