from typing import Literal

NewGraphOrientationType0 = Literal["columns", "rows"]

NEW_GRAPH_ORIENTATION_TYPE_0_VALUES: set[NewGraphOrientationType0] = {
    "columns",
    "rows",
}


def check_new_graph_orientation_type_0(value: str) -> NewGraphOrientationType0:
    if value in NEW_GRAPH_ORIENTATION_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {NEW_GRAPH_ORIENTATION_TYPE_0_VALUES!r}"
    )
