from typing import Literal

StationaryJobPlacement = Literal["auto", "cluster", "disk", "memory"]

STATIONARY_JOB_PLACEMENT_VALUES: set[StationaryJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_stationary_job_placement(value: str) -> StationaryJobPlacement:
    if value in STATIONARY_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {STATIONARY_JOB_PLACEMENT_VALUES!r}"
    )
