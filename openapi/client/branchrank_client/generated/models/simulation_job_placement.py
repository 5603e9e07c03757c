from typing import Literal

SimulationJobPlacement = Literal["auto", "cluster", "disk", "memory"]

SIMULATION_JOB_PLACEMENT_VALUES: set[SimulationJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_simulation_job_placement(value: str) -> SimulationJobPlacement:
    if value in SIMULATION_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {SIMULATION_JOB_PLACEMENT_VALUES!r}"
    )
