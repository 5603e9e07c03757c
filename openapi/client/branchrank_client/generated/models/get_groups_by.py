from typing import Literal

GetGroupsBy = Literal["depth", "domain", "folder", "host"]

GET_GROUPS_BY_VALUES: set[GetGroupsBy] = {
    "depth",
    "domain",
    "folder",
    "host",
}


def check_get_groups_by(value: str) -> GetGroupsBy:
    if value in GET_GROUPS_BY_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {GET_GROUPS_BY_VALUES!r}")
