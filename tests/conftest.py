"""Servers that all tests share. A test that kills or configures one starts its own."""

import pytest

from tests import servers


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    """`branchrank serve` as it runs by default, with no Redis."""
    with servers.Server(tmp_path_factory.mktemp("embedded"), workers=2) as server:
        yield server


@pytest.fixture(scope="session")
def clustered(tmp_path_factory):
    """An API-only server and two workers, on a real Redis."""
    with servers.cluster(tmp_path_factory.mktemp("clustered")) as server:
        yield server


@pytest.fixture(params=["embedded", "clustered"])
def server(request):
    """Each of the two in turn."""
    return request.getfixturevalue(request.param)
