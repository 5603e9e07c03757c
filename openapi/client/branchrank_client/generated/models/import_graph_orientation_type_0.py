from typing import Literal

ImportGraphOrientationType0 = Literal["columns", "rows"]

IMPORT_GRAPH_ORIENTATION_TYPE_0_VALUES: set[ImportGraphOrientationType0] = {
    "columns",
    "rows",
}


def check_import_graph_orientation_type_0(value: str) -> ImportGraphOrientationType0:
    if value in IMPORT_GRAPH_ORIENTATION_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_ORIENTATION_TYPE_0_VALUES!r}"
    )
