from typing import Literal

DiffusionJobUnknownSeeds = Literal["ignore", "refuse"]

DIFFUSION_JOB_UNKNOWN_SEEDS_VALUES: set[DiffusionJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_diffusion_job_unknown_seeds(value: str) -> DiffusionJobUnknownSeeds:
    if value in DIFFUSION_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {DIFFUSION_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
