from typing import Literal

RowCountReason = Literal[
    "asset",
    "canonical",
    "comment",
    "empty",
    "excluded",
    "filtered",
    "header",
    "lost",
    "no_links",
    "node",
    "nofollow",
    "not_a_hyperlink",
    "off_site",
    "outbound",
    "redirect",
    "removed",
    "repeat",
    "self_link",
    "title",
    "total",
    "zero_weight",
]

ROW_COUNT_REASON_VALUES: set[RowCountReason] = {
    "asset",
    "canonical",
    "comment",
    "empty",
    "excluded",
    "filtered",
    "header",
    "lost",
    "no_links",
    "node",
    "nofollow",
    "not_a_hyperlink",
    "off_site",
    "outbound",
    "redirect",
    "removed",
    "repeat",
    "self_link",
    "title",
    "total",
    "zero_weight",
}


def check_row_count_reason(value: str) -> RowCountReason:
    if value in ROW_COUNT_REASON_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {ROW_COUNT_REASON_VALUES!r}")
