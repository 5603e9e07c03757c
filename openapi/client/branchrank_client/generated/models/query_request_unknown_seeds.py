from typing import Literal

QueryRequestUnknownSeeds = Literal["ignore", "refuse"]

QUERY_REQUEST_UNKNOWN_SEEDS_VALUES: set[QueryRequestUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_query_request_unknown_seeds(value: str) -> QueryRequestUnknownSeeds:
    if value in QUERY_REQUEST_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {QUERY_REQUEST_UNKNOWN_SEEDS_VALUES!r}"
    )
