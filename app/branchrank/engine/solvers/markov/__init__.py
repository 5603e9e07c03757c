"""Undamped chains (α = 1), where a small step proves nothing and the limit must be solved for."""
