"""A Dask scheduler and its workers as separate processes, all on loopback."""

import sys
from contextlib import ExitStack

from distributed import Client

from tests.servers import Process, free_port

# Without a host, Dask probes an outside address to find its own.
_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class DaskCluster(ExitStack):
    """`workers` holds the processes that have been added."""

    def __enter__(self):
        port = free_port()
        self.address, self.workers = f"tcp://127.0.0.1:{port}", []
        command = [sys.executable, "-m", "dask", "scheduler", "--port", port, *_LOOPBACK]
        self.scheduler = self.enter_context(_Killed(command, "Scheduler at"))
        return self

    def add_workers(self, *threads, env=None):
        """One worker for each number of threads."""
        command = [sys.executable, "-m", "dask", "worker", self.address, *_LOOPBACK]
        command += ["--no-nanny", "--memory-limit", 0, "--nthreads"]
        ready = r"(?s)Start worker at: +(\S+).*Registered to"
        starting = [_Killed([*command, count], ready, env) for count in threads]
        for worker in starting:
            self.push(worker)
        for worker in starting:
            worker.address = worker.__enter__().match[1]
        self.workers += starting
        return starting

    def actors(self):
        """How many the workers hold."""
        with Client(self.address, set_as_default=False) as client:
            return sum(client.run(lambda dask_worker: len(dask_worker.state.actors)).values())


class _Killed(Process):
    def stop(self):
        self.kill()
