from typing import Literal

ImportFromFolderOrientationType0 = Literal["columns", "rows"]

IMPORT_FROM_FOLDER_ORIENTATION_TYPE_0_VALUES: set[ImportFromFolderOrientationType0] = {
    "columns",
    "rows",
}


def check_import_from_folder_orientation_type_0(value: str) -> ImportFromFolderOrientationType0:
    if value in IMPORT_FROM_FOLDER_ORIENTATION_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_ORIENTATION_TYPE_0_VALUES!r}"
    )
