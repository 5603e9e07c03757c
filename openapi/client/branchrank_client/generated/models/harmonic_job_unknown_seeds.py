from typing import Literal

HarmonicJobUnknownSeeds = Literal["ignore", "refuse"]

HARMONIC_JOB_UNKNOWN_SEEDS_VALUES: set[HarmonicJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_harmonic_job_unknown_seeds(value: str) -> HarmonicJobUnknownSeeds:
    if value in HARMONIC_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {HARMONIC_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
