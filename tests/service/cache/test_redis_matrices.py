import secrets
import shutil

import numpy as np
import pytest

from branchrank.service.cache.redis_matrices import CHUNK_BYTES, RedisMatrices
from tests.servers import endless_job

EDGES = [[node, node * 7 % 50, 1 + node % 3] for node in range(50)]


def test_a_second_worker_gets_the_matrix_from_redis(clustered):
    graph = clustered.graph(EDGES)
    blockers = [endless_job(clustered), endless_job(clustered)]
    clustered.http.delete(f"/v1/jobs/{blockers[0]['id']}")
    # Only one worker is free at a time, so each job below has just one place to run.
    first, again = clustered.job(graph, reverse=True), clustered.job(graph, reverse=True)
    blockers[0] = endless_job(clustered)
    clustered.http.delete(f"/v1/jobs/{blockers[1]['id']}")
    for stored in (clustered.data_dir / "files" / graph["id"]).glob("layout-*"):
        shutil.rmtree(stored)
    second = clustered.job(graph, reverse=True)
    clustered.http.delete(f"/v1/jobs/{blockers[0]['id']}")

    sources = [job["result"]["matrix_source"] for job in (first, again, second)]
    assert sources == ["built", "memory", "redis"]
    assert np.array_equal(clustered.vectors(first), clustered.vectors(second))

    clustered.http.delete(f"/v1/graphs/{graph['id']}?cascade=true")
    assert clustered.redis.client.keys(f"*{graph['id']}*") == []


def test_without_redis_the_matrix_comes_from_the_store(embedded):
    assert embedded.job(embedded.graph(EDGES))["result"]["matrix_source"] == "store"


@pytest.fixture
def namespace():
    return secrets.token_hex(4)


def test_arrays_come_back_whole_and_damage_is_a_miss(clustered, namespace):
    cache, redis = RedisMatrices(clustered.redis.url, namespace, 1 << 30), clustered.redis.client
    arrays = {"long": np.arange(CHUNK_BYTES // 3, dtype=np.uint32), "empty": np.zeros(0)}
    key, chunk = f"{namespace}:matrix:m", f"long:{CHUNK_BYTES}"
    for damage in (
        lambda: redis.hdel(key, chunk),
        lambda: redis.hset(key, chunk, redis.hget(key, chunk)[::-1]),
        lambda: redis.hset(key, chunk, b"short"),
        lambda: redis.hset(key, "manifest", b"{"),
    ):
        cache.put("m", arrays)
        np.testing.assert_equal(cache.get("m"), arrays)
        damage()
        assert cache.get("m") is None


def test_the_least_recently_used_matrix_makes_room_and_a_huge_one_is_skipped(clustered, namespace):
    cache = RedisMatrices(clustered.redis.url, namespace, budget=2000)
    for name in "ab":
        cache.put(name, {"x": np.zeros(100)})
    cache.get("a")
    cache.put("c", {"x": np.zeros(100)})
    cache.put("huge", {"x": np.zeros(251)})
    assert [name for name in ("a", "b", "c", "huge") if cache.get(name)] == ["a", "c"]
