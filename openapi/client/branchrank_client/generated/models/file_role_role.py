from typing import Literal

FileRoleRole = Literal["ignored", "links", "metrics", "nodes"]

FILE_ROLE_ROLE_VALUES: set[FileRoleRole] = {
    "ignored",
    "links",
    "metrics",
    "nodes",
}


def check_file_role_role(value: str) -> FileRoleRole:
    if value in FILE_ROLE_ROLE_VALUES:
        return value
    raise TypeError(f"Unexpected value {value!r}. Expected one of {FILE_ROLE_ROLE_VALUES!r}")
