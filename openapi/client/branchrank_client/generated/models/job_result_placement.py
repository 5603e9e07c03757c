from typing import Literal

JobResultPlacement = Literal["cluster", "disk", "memory"]

JOB_RESULT_PLACEMENT_VALUES: set[JobResultPlacement] = {
    "cluster",
    "disk",
    "memory",
}


def check_job_result_placement(value: str) -> JobResultPlacement:
    if value in JOB_RESULT_PLACEMENT_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {JOB_RESULT_PLACEMENT_VALUES!r}")
