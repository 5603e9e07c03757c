from typing import Literal

PageRankJobUnknownSeeds = Literal["ignore", "refuse"]

PAGE_RANK_JOB_UNKNOWN_SEEDS_VALUES: set[PageRankJobUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_page_rank_job_unknown_seeds(value: str) -> PageRankJobUnknownSeeds:
    if value in PAGE_RANK_JOB_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {PAGE_RANK_JOB_UNKNOWN_SEEDS_VALUES!r}"
    )
