from typing import Literal

QueryAnswerMethod = Literal["push", "solver"]

QUERY_ANSWER_METHOD_VALUES: set[QueryAnswerMethod] = {
    "push",
    "solver",
}


def check_query_answer_method(value: str) -> QueryAnswerMethod:
    if value in QUERY_ANSWER_METHOD_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {QUERY_ANSWER_METHOD_VALUES!r}")
