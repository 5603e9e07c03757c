from typing import Literal

GetScoresOrder = Literal["asc", "desc"]

GET_SCORES_ORDER_VALUES: set[GetScoresOrder] = {
    "asc",
    "desc",
}


def check_get_scores_order(value: str) -> GetScoresOrder:
    if value in GET_SCORES_ORDER_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GET_SCORES_ORDER_VALUES!r}")
