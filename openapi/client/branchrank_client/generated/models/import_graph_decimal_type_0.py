from typing import Literal

ImportGraphDecimalType0 = Literal["comma", "point"]

IMPORT_GRAPH_DECIMAL_TYPE_0_VALUES: set[ImportGraphDecimalType0] = {
    "comma",
    "point",
}


def check_import_graph_decimal_type_0(value: str) -> ImportGraphDecimalType0:
    if value in IMPORT_GRAPH_DECIMAL_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_DECIMAL_TYPE_0_VALUES!r}"
    )
