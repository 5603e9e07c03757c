from typing import Literal

PageRankJobDanglingType0 = Literal["personalization", "uniform"]

PAGE_RANK_JOB_DANGLING_TYPE_0_VALUES: set[PageRankJobDanglingType0] = {
    "personalization",
    "uniform",
}


def check_page_rank_job_dangling_type_0(value: str) -> PageRankJobDanglingType0:
    if value in PAGE_RANK_JOB_DANGLING_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {PAGE_RANK_JOB_DANGLING_TYPE_0_VALUES!r}"
    )
