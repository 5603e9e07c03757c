# Written by `make client` from aio/__init__.py. Edit that file.
"""The thin layer: a client, and handles on its graphs, jobs and rankings."""
