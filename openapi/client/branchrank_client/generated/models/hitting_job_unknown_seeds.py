from typing import Literal

HittingJobUnknownSeeds = Literal["ignore", "refuse"]

HITTING_JOB_UNKNOWN_SEEDS_VALUES: set[HittingJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_hitting_job_unknown_seeds(value: str) -> HittingJobUnknownSeeds:
    if value in HITTING_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {HITTING_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
