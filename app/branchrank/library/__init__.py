"""Branchrank in the caller's own process: `formats`, `engine` and `analysis` behind a few names."""
