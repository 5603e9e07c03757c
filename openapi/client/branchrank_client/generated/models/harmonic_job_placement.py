from typing import Literal

HarmonicJobPlacement = Literal["auto", "cluster", "disk", "memory"]

HARMONIC_JOB_PLACEMENT_VALUES: set[HarmonicJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_harmonic_job_placement(value: str) -> HarmonicJobPlacement:
    if value in HARMONIC_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {HARMONIC_JOB_PLACEMENT_VALUES!r}"
    )
