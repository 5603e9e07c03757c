"""Crawls: `exports` reads each tool's rows, and `rules` applies a search engine's rules."""
