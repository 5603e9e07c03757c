from typing import Literal

PageRankJobPlacement = Literal["auto", "cluster", "disk", "memory"]

PAGE_RANK_JOB_PLACEMENT_VALUES: set[PageRankJobPlacement] = {
    "auto",
    "cluster",
    "disk",
    "memory",
}


def check_page_rank_job_placement(value: str) -> PageRankJobPlacement:
    if value in PAGE_RANK_JOB_PLACEMENT_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {PAGE_RANK_JOB_PLACEMENT_VALUES!r}"
    )
