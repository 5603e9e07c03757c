from typing import Literal

KatzJobUnknownSeeds = Literal["ignore", "refuse"]

KATZ_JOB_UNKNOWN_SEEDS_VALUES: set[KatzJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_katz_job_unknown_seeds(value: str) -> KatzJobUnknownSeeds:
    if value in KATZ_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {KATZ_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
