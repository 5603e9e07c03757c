from typing import Literal

KatzJobPlacement = Literal["auto", "cluster", "disk", "memory"]

KATZ_JOB_PLACEMENT_VALUES: set[KatzJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_katz_job_placement(value: str) -> KatzJobPlacement:
    if value in KATZ_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {KATZ_JOB_PLACEMENT_VALUES!r}")
