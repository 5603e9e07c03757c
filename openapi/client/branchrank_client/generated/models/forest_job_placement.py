from typing import Literal

ForestJobPlacement = Literal["auto", "cluster", "disk", "memory"]

FOREST_JOB_PLACEMENT_VALUES: set[ForestJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_forest_job_placement(value: str) -> ForestJobPlacement:
    if value in FOREST_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FOREST_JOB_PLACEMENT_VALUES!r}")
