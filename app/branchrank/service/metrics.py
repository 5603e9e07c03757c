"""What /metrics shows. Work can end on any machine, so its figures arrive as `Tally`s."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from branchrank.service.storage.records import Tally

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)
_SECONDS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300, 1800, 10_800)

QUEUE_DEPTH = Gauge(
    "branchrank_queue_depth", "Unfinished imports and jobs.", ["state"], registry=REGISTRY
)
JOB_PROCESSES = Gauge(
    "branchrank_job_processes", "Of all workers that are there.", registry=REGISTRY
)
REQUEST_SECONDS = Histogram(
    "branchrank_request_seconds",
    "Time to answer over HTTP.",
    ["operation", "status"],
    buckets=_SECONDS,
    registry=REGISTRY,
)
LOOKUPS = Counter(
    "branchrank_cache_lookups",
    "Graphs and results that this process looked for in its memory.",
    ["item", "result"],
    registry=REGISTRY,
)
LOADED_BYTES = Gauge(
    "branchrank_cache_bytes", "Graphs and results that this process holds.", registry=REGISTRY
)
_ENDED = Counter(
    "branchrank_jobs", "Imports and jobs that ended.", ["kind", "status"], registry=REGISTRY
)
_JOB_SECONDS = Histogram(
    "branchrank_job_seconds",
    "Time that imports and jobs took.",
    ["kind", "phase"],
    buckets=_SECONDS,
    registry=REGISTRY,
)
_MATRIX_LOADS = Counter(
    "branchrank_matrix_loads", "Where jobs found their matrix.", ["source"], registry=REGISTRY
)


def count(tally: Tally) -> None:
    _ENDED.labels(tally.kind, tally.status).inc()
    for phase, seconds in tally.seconds.items():
        _JOB_SECONDS.labels(tally.kind, phase).observe(seconds)
    if tally.matrix_source:
        _MATRIX_LOADS.labels(tally.matrix_source).inc()
