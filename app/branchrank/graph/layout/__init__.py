"""The transition matrix as the solver reads it, and how its rows are ordered."""
