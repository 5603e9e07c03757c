"""Compiles every kernel ahead of its first use: `python -m branchrank.precompile`."""

from branchrank import formats
from branchrank.analysis.warming import warm_up_analysis
from branchrank.engine.precompile import precompile

if __name__ == "__main__":
    formats.warm_up()
    precompile()
    warm_up_analysis()
