from typing import Literal

NewGraphDuplicates = Literal["once", "sum"]

NEW_GRAPH_DUPLICATES_VALUES: set[NewGraphDuplicates] = {
    "once",
    "sum",
}


def check_new_graph_duplicates(value: str) -> NewGraphDuplicates:
    if value in NEW_GRAPH_DUPLICATES_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {NEW_GRAPH_DUPLICATES_VALUES!r}")
