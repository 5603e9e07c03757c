from typing import Literal

ImportFromFolderNofollowType0 = Literal["follow", "ignore", "lose"]

IMPORT_FROM_FOLDER_NOFOLLOW_TYPE_0_VALUES: set[ImportFromFolderNofollowType0] = {
    "follow",
    "ignore",
    "lose",
}


def check_import_from_folder_nofollow_type_0(value: str) -> ImportFromFolderNofollowType0:
    if value in IMPORT_FROM_FOLDER_NOFOLLOW_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_NOFOLLOW_TYPE_0_VALUES!r}"
    )
