from typing import Literal

JobResultMatrixSourceType0 = Literal["built", "memory", "redis", "store"]

JOB_RESULT_MATRIX_SOURCE_TYPE_0_VALUES: set[JobResultMatrixSourceType0] = {
    "built",
    "memory",
    "redis",
    "store",
}


def check_job_result_matrix_source_type_0(value: str) -> JobResultMatrixSourceType0:
    if value in JOB_RESULT_MATRIX_SOURCE_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {JOB_RESULT_MATRIX_SOURCE_TYPE_0_VALUES!r}"
    )
