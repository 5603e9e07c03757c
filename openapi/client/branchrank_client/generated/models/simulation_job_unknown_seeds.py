from typing import Literal

SimulationJobUnknownSeeds = Literal["ignore", "refuse"]

SIMULATION_JOB_UNKNOWN_SEEDS_VALUES: set[SimulationJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_simulation_job_unknown_seeds(value: str) -> SimulationJobUnknownSeeds:
    if value in SIMULATION_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {SIMULATION_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
