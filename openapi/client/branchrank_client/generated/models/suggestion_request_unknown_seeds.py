from typing import Literal

SuggestionRequestUnknownSeeds = Literal["ignore", "refuse"]

SUGGESTION_REQUEST_UNKNOWN_SEEDS_VALUES: set[SuggestionRequestUnknownSeeds] = {
    "ignore",
    "refuse",
}


def check_suggestion_request_unknown_seeds(value: str) -> SuggestionRequestUnknownSeeds:
    if value in SUGGESTION_REQUEST_UNKNOWN_SEEDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {SUGGESTION_REQUEST_UNKNOWN_SEEDS_VALUES!r}"
    )
