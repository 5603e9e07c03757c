from typing import Literal

GraphStatus = Literal["failed", "importing", "ready"]

GRAPH_STATUS_VALUES: set[GraphStatus] = {
    "failed",
    "importing",
    "ready",
}


def check_graph_status(value: str) -> GraphStatus:
    if value in GRAPH_STATUS_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GRAPH_STATUS_VALUES!r}")
