from typing import Literal

HittingJobPlacement = Literal["auto", "cluster", "disk", "memory"]

HITTING_JOB_PLACEMENT_VALUES: set[HittingJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_hitting_job_placement(value: str) -> HittingJobPlacement:
    if value in HITTING_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {HITTING_JOB_PLACEMENT_VALUES!r}")
