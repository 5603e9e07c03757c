"""Writes what is derived from the request models: `make spec`."""
