from typing import Literal

ImportGraphOutbound = Literal["ignore", "keep", "lose"]

IMPORT_GRAPH_OUTBOUND_VALUES: set[ImportGraphOutbound] = {
    "ignore",
    "keep",
    "lose",
}


def check_import_graph_outbound(value: str) -> ImportGraphOutbound:
    if value in IMPORT_GRAPH_OUTBOUND_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_OUTBOUND_VALUES!r}")
