from typing import Literal

ImportGraphOutboundType0 = Literal["ignore", "keep", "lose"]

IMPORT_GRAPH_OUTBOUND_TYPE_0_VALUES: set[ImportGraphOutboundType0] = {
    "ignore",
    "keep",
    "lose",
}


def check_import_graph_outbound_type_0(value: str) -> ImportGraphOutboundType0:
    if value in IMPORT_GRAPH_OUTBOUND_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_GRAPH_OUTBOUND_TYPE_0_VALUES!r}"
    )
