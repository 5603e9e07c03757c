from typing import Literal

SuggestionRequestAction = Literal["add", "remove"]

SUGGESTION_REQUEST_ACTION_VALUES: set[SuggestionRequestAction] = {
    "add",
    "remove",
}


def check_suggestion_request_action(value: str) -> SuggestionRequestAction:
    if value in SUGGESTION_REQUEST_ACTION_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {SUGGESTION_REQUEST_ACTION_VALUES!r}"
    )
