from typing import Literal

ForestJobUnknownSeeds = Literal["ignore", "refuse"]

FOREST_JOB_UNKNOWN_SEEDS_VALUES: set[ForestJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_forest_job_unknown_seeds(value: str) -> ForestJobUnknownSeeds:
    if value in FOREST_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {FOREST_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
