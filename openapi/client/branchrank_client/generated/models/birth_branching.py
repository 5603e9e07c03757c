from typing import Literal

BirthBranching = Literal["ancestor", "immigrant", "offspring"]

BIRTH_BRANCHING_VALUES: set[BirthBranching] = {
    "ancestor",
    "immigrant",
    "offspring",
}


def check_birth_branching(value: str) -> BirthBranching:
    if value in BIRTH_BRANCHING_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {BIRTH_BRANCHING_VALUES!r}")
