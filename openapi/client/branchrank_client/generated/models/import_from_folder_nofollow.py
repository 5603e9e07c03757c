from typing import Literal

ImportFromFolderNofollow = Literal["follow", "ignore", "lose"]

IMPORT_FROM_FOLDER_NOFOLLOW_VALUES: set[ImportFromFolderNofollow] = {
    "follow",
    "ignore",
    "lose",
}


def check_import_from_folder_nofollow(value: str) -> ImportFromFolderNofollow:
    if value in IMPORT_FROM_FOLDER_NOFOLLOW_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_NOFOLLOW_VALUES!r}"
    )
