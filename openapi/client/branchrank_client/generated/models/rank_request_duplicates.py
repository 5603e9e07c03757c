from typing import Literal

RankRequestDuplicates = Literal["once", "sum"]

RANK_REQUEST_DUPLICATES_VALUES: set[RankRequestDuplicates] = {
    "once",
    "sum",
}


def check_rank_request_duplicates(value: str) -> RankRequestDuplicates:
    if value in RANK_REQUEST_DUPLICATES_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {RANK_REQUEST_DUPLICATES_VALUES!r}"
    )
