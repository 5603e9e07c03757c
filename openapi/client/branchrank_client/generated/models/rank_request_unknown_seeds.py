from typing import Literal

RankRequestUnknownSeeds = Literal["ignore", "refuse"]

RANK_REQUEST_UNKNOWN_SEEDS_VALUES: set[RankRequestUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_rank_request_unknown_seeds(value: str) -> RankRequestUnknownSeeds:
    if value in RANK_REQUEST_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {RANK_REQUEST_UNKNOWN_SEEDS_VALUES!r}"
    )
