from typing import Literal

FindingType = Literal[
    "bad_canonical",
    "broken_link",
    "deep_page",
    "nofollow_link",
    "noindex_page",
    "non_canonical_link",
    "orphan_page",
    "redirected_link",
]

FINDING_TYPE_VALUES: set[FindingType] = {
    "bad_canonical",
    "broken_link",
    "deep_page",
    "nofollow_link",
    "noindex_page",
    "non_canonical_link",
    "orphan_page",
    "redirected_link",
}


def check_finding_type(value: str) -> FindingType:
    if value in FINDING_TYPE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FINDING_TYPE_VALUES!r}")
