import pytest

from tests.dask_cluster import DaskCluster


@pytest.fixture(scope="session")
def dask():
    """Three workers, of which one sweeps in two threads."""
    with DaskCluster() as cluster:
        cluster.add_workers(1, 2, 1)
        yield cluster
