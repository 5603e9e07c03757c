from typing import Literal

HitsJobPlacement = Literal["auto", "cluster", "disk", "memory"]

HITS_JOB_PLACEMENT_VALUES: set[HitsJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_hits_job_placement(value: str) -> HitsJobPlacement:
    if value in HITS_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {HITS_JOB_PLACEMENT_VALUES!r}")
