"""A module for each job kind. docs/architecture.md says how to add one."""

from branchrank.engine.kinds import (
    diffusion,
    forest,
    harmonic,
    hits,
    hitting,
    katz,
    pagerank,
    simulation,
    stationary,
)
from branchrank.engine.kinds.kind import Request

_IN_ORDER = (
    pagerank.PageRankRequest,
    diffusion.DiffusionRequest,
    stationary.StationaryRequest,
    forest.ForestRequest,
    simulation.SimulationRequest,
    hits.HitsRequest,
    katz.KatzRequest,
    harmonic.HarmonicRequest,
    hitting.HittingRequest,
)
KINDS: dict[str, type[Request]] = {kind.model_fields["kind"].default: kind for kind in _IN_ORDER}
