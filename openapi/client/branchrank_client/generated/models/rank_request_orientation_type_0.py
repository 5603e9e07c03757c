from typing import Literal

RankRequestOrientationType0 = Literal["columns", "rows"]

RANK_REQUEST_ORIENTATION_TYPE_0_VALUES: set[RankRequestOrientationType0] = {
    "columns",
    "rows",
}


def check_rank_request_orientation_type_0(value: str) -> RankRequestOrientationType0:
    if value in RANK_REQUEST_ORIENTATION_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {RANK_REQUEST_ORIENTATION_TYPE_0_VALUES!r}"
    )
