from typing import Literal

DiffusionJobPlacement = Literal["auto", "cluster", "disk", "memory"]

DIFFUSION_JOB_PLACEMENT_VALUES: set[DiffusionJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_diffusion_job_placement(value: str) -> DiffusionJobPlacement:
    if value in DIFFUSION_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {DIFFUSION_JOB_PLACEMENT_VALUES!r}"
    )
