"""The API's memory under dropped and stalled downloads: `python -m benchmarks.downloads`."""

import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import psutil

from tests.servers import Server, half_read

ROUTES = ("scores.csv", "scores.parquet", "scores.npy")


def growth(server, nodes, dropped, stalled):
    """MiB of resident memory for each route, counted from after one whole download of each."""
    urls = [f"https://shop.example/catalogue/section-{n % 97}/product-{n}" for n in range(nodes)]
    links = "".join(f"{url},{urls[n * n % nodes]}\n" for n, url in enumerate(urls))
    job = server.job(server.upload(links.encode()))
    paths = [f"/v1/jobs/{job['id']}/{route}" for route in ROUTES]
    for path in paths:
        server.http.get(path).raise_for_status()
    process, grown = psutil.Process(server.popen.pid), {}
    start = process.memory_info().rss
    for route, path in zip(ROUTES, paths, strict=True):
        for _ in range(dropped):
            half_read(server, path).close()
        with ExitStack() as held:
            for _ in range(stalled):
                held.enter_context(half_read(server, path))
            time.sleep(2)  # for the sockets to fill
            server.get(f"/v1/jobs/{job['id']}/scores")
            grown[route] = (process.memory_info().rss - start) >> 20
    return grown


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Server(folder) as running:
        print(growth(running, 1_000_000, dropped=200, stalled=50))
