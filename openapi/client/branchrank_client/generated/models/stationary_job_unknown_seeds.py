from typing import Literal

StationaryJobUnknownSeeds = Literal["ignore", "refuse"]

STATIONARY_JOB_UNKNOWN_SEEDS_VALUES: set[StationaryJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_stationary_job_unknown_seeds(value: str) -> StationaryJobUnknownSeeds:
    if value in STATIONARY_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {STATIONARY_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
