from typing import Literal

ImportFromFolderDuplicatesType0 = Literal["once", "sum"]

IMPORT_FROM_FOLDER_DUPLICATES_TYPE_0_VALUES: set[ImportFromFolderDuplicatesType0] = {
    "once",
    "sum",
}


def check_import_from_folder_duplicates_type_0(value: str) -> ImportFromFolderDuplicatesType0:
    if value in IMPORT_FROM_FOLDER_DUPLICATES_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_DUPLICATES_TYPE_0_VALUES!r}"
    )
