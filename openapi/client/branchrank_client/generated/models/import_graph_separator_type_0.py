from typing import Literal

ImportGraphSeparatorType0 = Literal["comma", "pipe", "semicolon", "space", "tab"]

IMPORT_GRAPH_SEPARATOR_TYPE_0_VALUES: set[ImportGraphSeparatorType0] = {
    "comma",
    "pipe",
    "semicolon",
    "space",
    "tab",
}


def check_import_graph_separator_type_0(value: str) -> ImportGraphSeparatorType0:
    if value in IMPORT_GRAPH_SEPARATOR_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_SEPARATOR_TYPE_0_VALUES!r}"
    )
