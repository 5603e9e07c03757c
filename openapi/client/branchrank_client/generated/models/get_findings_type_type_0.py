from typing import Literal

GetFindingsTypeType0 = Literal[
    "bad_canonical",
    "broken_link",
    "deep_page",
    "nofollow_link",
    "noindex_page",
    "non_canonical_link",
    "orphan_page",
    "redirected_link",
]

GET_FINDINGS_TYPE_TYPE_0_VALUES: set[GetFindingsTypeType0] = {
    "bad_canonical",
    "broken_link",
    "deep_page",
    "nofollow_link",
    "noindex_page",
    "non_canonical_link",
    "orphan_page",
    "redirected_link",
}


def check_get_findings_type_type_0(value: str) -> GetFindingsTypeType0:
    if value in GET_FINDINGS_TYPE_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {GET_FINDINGS_TYPE_TYPE_0_VALUES!r}"
    )
