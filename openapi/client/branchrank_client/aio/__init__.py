"""The thin layer: a client, and handles on its graphs, jobs and rankings."""
