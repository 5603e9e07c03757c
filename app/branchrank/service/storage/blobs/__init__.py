"""Immutable blobs under slash-separated keys."""
