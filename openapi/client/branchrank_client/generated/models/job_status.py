from typing import Literal

JobStatus = Literal["cancelled", "failed", "queued", "running", "succeeded", "unconverged"]

JOB_STATUS_VALUES: set[JobStatus] = {
    "cancelled",
    "failed",
    "queued",
    "running",
    "succeeded",
    "unconverged",
}


def check_job_status(value: str) -> JobStatus:
    if value in JOB_STATUS_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {JOB_STATUS_VALUES!r}")
