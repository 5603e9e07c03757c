from typing import Literal

HitsJobUnknownSeeds = Literal["ignore", "refuse"]

HITS_JOB_UNKNOWN_SEEDS_VALUES: set[HitsJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_hits_job_unknown_seeds(value: str) -> HitsJobUnknownSeeds:
    if value in HITS_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {HITS_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
